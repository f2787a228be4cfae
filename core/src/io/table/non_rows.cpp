#include "io/table/non_rows.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "io/table/header.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {
namespace {

bool is_row_count(std::string_view line) {
  const std::size_t after = line.find_first_not_of("0123456789", 1);
  if (!line.starts_with('(') || after == 1 || after == line.npos) return false;
  line.remove_prefix(after);
  return line == " row)" || line == " rows)" || line == " row affected)" ||
         line == " rows affected)";
}

std::vector<std::string> sorted_keys(const auto& cells) {
  auto keys = cells | std::views::transform(heading_key) | std::ranges::to<std::vector>();
  std::erase(keys, "");
  std::ranges::sort(keys);
  return keys;
}

}  // namespace

bool is_rule(std::string_view line) {
  return line.find_first_not_of("-+:|,; \t") == line.npos && line.contains("---");
}

bool is_frame(std::string_view line) {
  line = trim_blanks(line);
  if (line.empty() || is_kept_in_key(line.back())) return false;
  return is_rule(line) || is_row_count(line) || line == "```";
}

bool starts_with_heading(std::string_view line, std::string_view heading) {
  std::size_t at = 0;
  for (const char c : heading) {
    if ((c == '(' || c == '[') && at > 0) break;
    if (!is_kept_in_key(c)) continue;
    while (at < line.size() && !is_kept_in_key(line[at])) ++at;
    if (at == line.size() || lower_case(line[at++]) != lower_case(c)) return false;
  }
  while (at < line.size() && (line[at] == '_' || line[at] == '-' || line[at] == '.')) ++at;
  return at == line.size() || !is_kept_in_key(line[at]);
}

Repeat repeat_of(std::span<const std::string> headings, std::span<const std::string_view> fields) {
  if (ends_like_a_row(headings, fields.back())) return Repeat::none;
  if (std::ranges::equal(fields, headings)) return Repeat::same;
  const auto is_heading = [&](std::string_view field) {
    return field.empty() || std::ranges::any_of(headings, [&](const std::string& heading) {
             return starts_with_heading(field, heading);
           });
  };
  // Under `u,v`, the line `v,u` is far more likely a link.
  const auto is_word = [](const std::string& key) { return key.size() > 1 && !looks_numeric(key); };
  if (!is_heading(fields.front()) || !is_heading(fields.back())) return Repeat::none;
  const auto keys = sorted_keys(headings);
  const auto found = sorted_keys(fields);
  if (found.size() < std::min(keys.size(), 2UZ) || !std::ranges::includes(keys, found) ||
      std::ranges::none_of(found, is_word)) {
    return Repeat::none;
  }
  return std::ranges::equal(fields, headings, same_heading) ? Repeat::same : Repeat::changed;
}

}  // namespace hibana
