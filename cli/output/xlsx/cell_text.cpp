#include "cell_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cctype>

namespace hibana::cli {
namespace {

/// Excel's limit, in UTF-16 units.
constexpr std::size_t longest_cell = 32'767;
/// libxlsxwriter counts runs in a byte.
constexpr std::size_t most_runs = 250;

bool looks_escaped(std::string_view rest) {
  const auto is_hex = [](unsigned char c) { return std::isxdigit(c) != 0; };
  return rest.size() >= 6 && (rest.starts_with("_x") || rest.starts_with("_X")) &&
         std::ranges::all_of(rest.substr(2, 4), is_hex);
}

}  // namespace

bool is_plain_cell(std::string_view text) {
  return text.size() <= longest_cell &&
         std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '_'; });
}

std::expected<std::vector<std::string>, std::string> runs_of(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::vector<std::string> runs(1);
  std::size_t units = 0;
  for (const char* next = text.begin(); next != text.end();) {
    const char* start = next;
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    if (code == utf::illegal || code == utf::incomplete) {
      return std::unexpected("is not UTF-8; name the input's encoding with --encoding");
    }
    // The library escapes the other control characters.
    if (code == 0 || code == 0xFFFE || code == 0xFFFF) {
      runs.back() += fmt::format("_x{:04X}_", code);
    } else {
      runs.back().append(start, next);
    }
    if (looks_escaped({start, text.end()})) runs.emplace_back();
    units += code > 0xFFFF ? 2 : 1;
    if (units > longest_cell || runs.size() > most_runs) {
      return std::unexpected("is too long for a cell, which holds 32,767 characters; shorten it");
    }
  }
  return runs;
}

}  // namespace hibana::cli
