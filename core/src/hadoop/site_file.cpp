#include "hadoop/site_file.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <cerrno>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <system_error>

#include "hibana/errors.hpp"
#include "hibana/shared_library.hpp"

namespace hibana::detail {
namespace {

constexpr int deepest_inclusion = 10;
constexpr int most_inclusions = 1000;

/// From one file and all that it includes.
struct Found {
  std::vector<SiteProperty> properties;
  int inclusions = 0;
};

struct Expat {
  SharedLibrary library{"libexpat.so.1", "Hadoop's configuration needs Expat", "install libexpat1"};
  decltype(&XML_ParserCreate) create = library["XML_ParserCreate"];
  decltype(&XML_ParserFree) destroy = library["XML_ParserFree"];
  decltype(&XML_SetUserData) set_user = library["XML_SetUserData"];
  decltype(&XML_SetElementHandler) on_elements = library["XML_SetElementHandler"];
  decltype(&XML_SetCharacterDataHandler) on_text = library["XML_SetCharacterDataHandler"];
  decltype(&XML_Parse) parse = library["XML_Parse"];
  decltype(&XML_GetErrorCode) error = library["XML_GetErrorCode"];
  decltype(&XML_ErrorString) explain = library["XML_ErrorString"];
  decltype(&XML_GetCurrentLineNumber) line = library["XML_GetCurrentLineNumber"];
};

const Expat& expat() {
  static const Expat calls;
  return calls;
}

std::string_view local_name(std::string_view tag) { return tag.substr(tag.find(':') + 1); }

class SiteReader {
 public:
  SiteReader(std::filesystem::path path, int depth, Found& found)
      : path_(std::move(path)), depth_(depth), found_(found) {}

  void read() {
    if (std::error_code ignored; !is_regular_file(path_, ignored)) {
      throw InputError(path_.string() + " is not a file");
    }
    std::ifstream file(path_, std::ios::binary);
    if (!file) throw InputError(path_.string() + ": " + std::generic_category().message(errno));
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    expat().set_user(parser_.get(), this);
    expat().on_elements(parser_.get(), forward_to<&SiteReader::start>,
                        forward_to<&SiteReader::end>);
    expat().on_text(parser_.get(), forward_to<&SiteReader::add_text>);
    const auto status =
        expat().parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), 1);
    if (thrown_) std::rethrow_exception(thrown_);
    if (status != XML_STATUS_OK) {
      fail(fmt::format("bad XML: {}", expat().explain(expat().error(parser_.get()))));
    }
  }

 private:
  /// Calls a member for Expat, through which no exception may pass.
  template <auto Member, class... Arguments>
  static void forward_to(void* reader, Arguments... arguments) {
    auto& self = *static_cast<SiteReader*>(reader);
    try {
      if (!self.thrown_) (self.*Member)(arguments...);
    } catch (...) {
      self.thrown_ = std::current_exception();
    }
  }

  [[noreturn]] void fail(std::string_view what) const {
    throw InputError(fmt::format("{}:{}: {}", path_.string(), expat().line(parser_.get()), what));
  }

  void start(const char* tag, const char** attributes) {
    const std::string_view name = local_name(tag);
    text_.clear();
    if (skipped_depth_ > 0) ++skipped_depth_;
    if (skipped_depth_ > 0) return;
    if (name == "property") property_ = {};
    if (name == "fallback") missing_.clear();
    for (; *attributes != nullptr; attributes += 2) {
      if (name == "property") set_field(attributes[0], attributes[1]);
      if (name == "include" && attributes[0] == std::string_view("href")) include(attributes[1]);
    }
  }

  void add_text(const char* text, int size) { text_.append(text, static_cast<std::size_t>(size)); }

  void end(const char* tag) {
    const std::string_view name = local_name(tag);
    if (skipped_depth_ > 0) {
      --skipped_depth_;
    } else if (name == "property") {
      found_.properties.push_back(property_);
    } else if (name == "include" && !missing_.empty()) {
      fail(fmt::format("the included file {} is missing", missing_));
    } else {
      set_field(name, text_);
    }
  }

  void set_field(std::string_view field, const std::string& text) {
    if (field == "name") property_.name = boost::trim_copy(text);
    if (field == "value") property_.value = boost::trim_copy(text);
    if (field == "final") property_.is_final = boost::trim_copy(text) == "true";
  }

  void include(std::string_view reference) {
    if (reference.starts_with("file:")) reference.remove_prefix(5);
    const auto included = path_.parent_path() / reference;
    if (std::error_code ignored; !exists(included, ignored)) {
      missing_ = included;
      return;
    }
    if (depth_ == deepest_inclusion) fail("files include each other past the limit of 10 deep");
    if (++found_.inclusions > most_inclusions) fail("the limit is 1,000 included files");
    SiteReader(included, depth_ + 1, found_).read();
    skipped_depth_ = 1;  // Its fallback is not needed.
  }

  std::filesystem::path path_;
  int depth_;
  Found& found_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{expat().create(nullptr),
                                                                  expat().destroy};
  SiteProperty property_;
  std::string text_;
  std::string missing_;
  int skipped_depth_ = 0;
  std::exception_ptr thrown_;
};

}  // namespace

std::vector<SiteProperty> read_site_file(const std::string& path) {
  Found found;
  SiteReader(path, 0, found).read();
  return std::move(found.properties);
}

}  // namespace hibana::detail
