#include "formats/whole/xml.hpp"

#include <expat_config.h>
// Expat declares its guard against entity expansion only after its configuration.
#include <expat.h>

#include <algorithm>
#include <exception>
#include <memory>

#include "formats/whole/nesting.hpp"

namespace hibana::graph {
namespace {

/// Once entities have made this much text, they may make it at most so many times the file.
constexpr std::uint64_t free_expansion = std::uint64_t{1} << 20;
constexpr float most_expansion = 4;

struct TreeBuilder {
  std::string_view file;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate("UTF-8"),
                                                                 XML_ParserFree};
  /// The document, then the elements that have not ended yet.
  std::vector<XmlElement> open{1};
  std::exception_ptr error = {};
  /// Blank lines at the start, which XML forbids and the parser never sees.
  std::uint64_t lines_dropped = 0;

  [[nodiscard]] Place place() const {
    return {file, lines_dropped + XML_GetCurrentLineNumber(parser.get())};
  }

  void start(const char* tag, const char** attributes) {
    if (open.size() > deepest) place().fail("elements are nested past the limit of 100");
    const std::string_view name(tag);
    open.push_back({place(), std::string(name.substr(name.find(':') + 1))});
    const auto count = static_cast<std::size_t>(XML_GetSpecifiedAttributeCount(parser.get()) / 2);
    open.back().attributes.reserve(count);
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

  /// Defaults would be copied to every element, and no limit of Expat's counts them.
  void declare_attribute(const char* /*element*/, const char* name, const char* /*type*/,
                         const char* value, int /*required*/) const {
    if (value == nullptr) return;
    place().fail("the DOCTYPE gives " + excerpt(name) + " a default; write it on each element");
  }

  void skip_entity(const char* name, int /*is_parameter*/) const {
    place().fail("the entity " + excerpt(name) + " is not declared in the file; write its text");
  }

  void parse(std::string_view bytes, bool last) const {
    const auto size = static_cast<int>(bytes.size());
    if (XML_Parse(parser.get(), bytes.data(), size, last ? 1 : 0) == XML_STATUS_OK) return;
    if (error) std::rethrow_exception(error);
    const XML_Error code = XML_GetErrorCode(parser.get());
    if (code == XML_ERROR_NO_ELEMENTS && open.size() > 1) {
      open.back().place.fail("the element " + excerpt(open.back().name) +
                             " never ends; the file may be cut off");
    }
    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
      place().fail("entities expand past the limit of 1 MiB and 4 times the file");
    }
    if (code == XML_ERROR_EXTERNAL_ENTITY_HANDLING) {
      place().fail("an entity refers to another file, which is not read; write its text here");
    }
    place().fail(std::string("bad XML: ") + XML_ErrorString(code));
  }
};

/// The file in the encoding that it declares, unless a byte-order mark or the user has named one.
TextSource as_declared(TextSource text) {
  TextFile& file = text.files[0];
  if (file.start > 0 || !file.encoding.empty()) return text;
  constexpr std::size_t longest_declaration = 200;
  const std::string head = read_bytes(file, 0, longest_declaration);
  const std::string_view first_tag = std::string_view(head).substr(0, head.find('>'));
  const std::size_t key = first_tag.find("encoding", first_tag.find("<?xml"));
  const std::size_t quote = first_tag.find_first_of("\"'", key);
  if (quote == std::string_view::npos) return text;
  const std::string_view rest = first_tag.substr(quote + 1);
  const std::string_view declared = rest.substr(0, rest.find(first_tag[quote]));
  // What has been legible so far is no UTF-16, though .NET declares that for any string.
  if (!name_key(declared).starts_with("utf")) file.encoding = declared;
  return text;
}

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
  XML_SetUserData(parser, &builder);
  XML_SetElementHandler(parser, forward_to<&TreeBuilder::start>, forward_to<&TreeBuilder::end>);
  XML_SetCharacterDataHandler(parser, forward_to<&TreeBuilder::add_text>);
  XML_SetAttlistDeclHandler(parser, forward_to<&TreeBuilder::declare_attribute>);
  XML_SetSkippedEntityHandler(parser, forward_to<&TreeBuilder::skip_entity>);
  XML_SetExternalEntityRefHandler(parser, [](auto...) -> int { return XML_STATUS_ERROR; });
  XML_SetBillionLaughsAttackProtectionActivationThreshold(parser, free_expansion);
  XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, most_expansion);

  // Expat scans an unfinished token again with each chunk, so the chunks grow.
  constexpr std::size_t largest_chunk = std::size_t{1} << 28;
  std::size_t chunk_bytes = std::size_t{1} << 16;
  std::string chunk;
  bool begun = false;
  read_head(as_declared(text), 0, [&](const NumberedLine& line) {
    const std::size_t start = begun ? 0 : line.text.find_first_not_of(" \t");
    begun = start != std::string_view::npos;
    if (!begun) {
      ++builder.lines_dropped;
      return true;
    }
    (chunk += line.text.substr(start)) += '\n';
    if (chunk.size() < chunk_bytes) return true;
    builder.parse(chunk, false);
    chunk.clear();
    chunk_bytes = std::min(largest_chunk, chunk_bytes + (chunk_bytes / 2));
    return true;
  });
  builder.parse(chunk, true);
  return std::move(builder.open.front().children.at(0));
}

}  // namespace hibana::graph
