#include "submit/properties_file.hpp"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>
#include <utility>

#include "cluster/process.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view blanks = " \t\f";

void skip_blanks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
}

[[noreturn]] void refuse_escape(const std::string& place) {
  throw InputError(place + R"(\u must be followed by a character's four hex digits; )" +
                   R"(write \\ for a backslash)");
}

/// Takes a run of `\uXXXX`, which is UTF-16, and gives it in UTF-8.
std::string take_code_units(std::string_view& text, const std::string& place) {
  constexpr std::size_t size = 6;
  std::u16string units;
  for (; text.starts_with("\\u"); text.remove_prefix(size)) {
    std::uint16_t unit = 0;
    if (text.size() < size) refuse_escape(place);
    const char* end = text.data() + size;
    if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) refuse_escape(place);
    units.push_back(unit);
  }
  try {
    return fs::path(units).string();
  } catch (const fs::filesystem_error&) {
    refuse_escape(place);
  }
}

/// Takes text up to the first of `ends` that has no backslash before it.
std::string take_until(std::string_view& text, std::string_view ends, const std::string& place) {
  constexpr std::string_view letters = "tnrf";
  constexpr std::string_view controls = "\t\n\r\f";
  std::string taken;
  while (!text.empty() && !ends.contains(text.front())) {
    if (text.starts_with("\\u")) {
      taken += take_code_units(text, place);
    } else if (text.starts_with('\\') && text.size() > 1) {
      taken += letters.contains(text[1]) ? controls[letters.find(text[1])] : text[1];
      text.remove_prefix(2);
    } else {
      taken += text.front();
      text.remove_prefix(1);
    }
  }
  return taken;
}

Property property_in(std::string_view line, const std::string& place) {
  std::string key = take_until(line, " \t\f=:", place);
  skip_blanks(line);
  if (line.starts_with('=') || line.starts_with(':')) line.remove_prefix(1);
  skip_blanks(line);
  std::string value = take_until(line, "", place);
  value.erase(value.find_last_not_of(blanks) + 1);
  return {std::move(key), std::move(value)};
}

}  // namespace

std::vector<PlacedProperty> read_properties(const std::string& path) {
  if (std::error_code absent; !fs::is_regular_file(path, absent)) {
    throw InputError(path + ": no such file; give one file of properties");
  }
  std::vector<PlacedProperty> all;
  std::string whole;  // An odd number of backslashes at a line's end joins the next one to it.
  std::string place;
  const auto finish = [&] {
    if (!whole.empty()) all.push_back({property_in(std::exchange(whole, {}), place), place});
  };
  read_head(plan_text(path), 0, [&](const NumberedLine& line) {
    std::string_view text = line.text;
    skip_blanks(text);
    if (whole.empty() && (text.starts_with('#') || text.starts_with('!'))) return true;
    if (whole.empty()) place = fmt::format("{}:{}: ", path, line.number);
    const bool goes_on = (text.size() - (text.find_last_not_of('\\') + 1)) % 2 == 1;
    whole += text.substr(0, text.size() - (goes_on ? 1 : 0));
    if (!goes_on) finish();
    return true;
  });
  finish();
  return all;
}

std::string default_properties_file() {
  fs::path folder = variable("SPARK_CONF_DIR");
  if (const fs::path home = variable("SPARK_HOME"); folder.empty() && !home.empty()) {
    folder = home / "conf";
  }
  const fs::path file = folder / "spark-defaults.conf";
  return !folder.empty() && exists(file) ? file : fs::path();
}

}  // namespace hibana::detail
