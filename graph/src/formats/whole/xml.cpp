#include "formats/whole/xml.hpp"

#include <expat.h>

#include <algorithm>
#include <exception>
#include <memory>

namespace hibana::graph {
namespace {

constexpr std::size_t deepest = 100;

struct TreeBuilder {
  std::string_view file;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate(nullptr),
                                                                 XML_ParserFree};
  /// The document, then the elements that have not ended yet.
  std::vector<XmlElement> open{1};
  std::exception_ptr error = {};

  [[nodiscard]] Place place() const { return {file, XML_GetCurrentLineNumber(parser.get())}; }

  void start(const char* tag, const char** attributes) {
    if (open.size() > deepest) place().fail("elements are nested past the limit of 100");
    const std::string_view name(tag);
    open.push_back({place(), std::string(name.substr(name.find(':') + 1))});
    for (; *attributes != nullptr; attributes += 2) {
      open.back().attributes.emplace_back(attributes[0], attributes[1]);
    }
  }

  void add_text(const char* text, int size) {
    open.back().text.append(text, static_cast<std::size_t>(size));
  }

  void end(const char* /*tag*/) {
    XmlElement element = std::move(open.back());
    open.pop_back();
    element.text.erase(element.text.find_last_not_of(" \t\n") + 1);
    element.text.erase(0, element.text.find_first_not_of(" \t\n"));
    open.back().children.push_back(std::move(element));
  }
};

/// Calls a member for Expat, through which no exception may pass.
template <auto Member, class... Arguments>
void forward_to(void* self, Arguments... arguments) {
  auto& builder = *static_cast<TreeBuilder*>(self);
  try {
    if (!builder.error) (builder.*Member)(arguments...);
  } catch (...) {
    builder.error = std::current_exception();
    XML_StopParser(builder.parser.get(), XML_FALSE);
  }
}

}  // namespace

std::string_view XmlElement::attribute(std::string_view wanted) const {
  for (const auto& [key, value] : attributes) {
    if (key == wanted) return value;
  }
  return {};
}

const XmlElement& XmlElement::child(std::string_view wanted) const {
  static const XmlElement none{};
  const auto found = std::ranges::find(children, wanted, &XmlElement::name);
  return found == children.end() ? none : *found;
}

XmlElement parse_xml(const TextSource& text) {
  TreeBuilder builder{text.files[0].name};
  XML_Parser parser = builder.parser.get();
  // Text that has been decoded is no longer what it declares itself to be.
  if (!text.files[0].encoding.empty()) XML_SetEncoding(parser, "UTF-8");
  XML_SetUserData(parser, &builder);
  XML_SetElementHandler(parser, forward_to<&TreeBuilder::start>, forward_to<&TreeBuilder::end>);
  XML_SetCharacterDataHandler(parser, forward_to<&TreeBuilder::add_text>);
  const std::string whole = whole_text(text);
  constexpr std::size_t most_at_once = std::size_t{1} << 28;
  for (std::size_t at = 0; at < whole.size(); at += most_at_once) {
    const std::size_t size = std::min(most_at_once, whole.size() - at);
    const bool last = at + size == whole.size();
    if (XML_Parse(parser, &whole[at], static_cast<int>(size), last ? 1 : 0) == XML_STATUS_OK)
      continue;
    if (builder.error) std::rethrow_exception(builder.error);
    if (XML_GetErrorCode(parser) == XML_ERROR_NO_ELEMENTS && builder.open.size() > 1) {
      const XmlElement& unclosed = builder.open.back();
      unclosed.place.fail("the element " + excerpt(unclosed.name) +
                          " never ends; the file may be cut off");
    }
    builder.place().fail(std::string("bad XML: ") + XML_ErrorString(XML_GetErrorCode(parser)));
  }
  return std::move(builder.open.front().children.at(0));
}

}  // namespace hibana::graph
