#include "formats/lines.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <ranges>
#include <vector>

#include "hibana/ascii.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/table_reader.hpp"

namespace hibana::graph {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && stop == text.end() ? std::optional(value) : std::nullopt;
}

bool within_limit(const Decimal& value) {
  return std::abs(value.to_double()) < largest_table_number;
}

}  // namespace

std::optional<std::string> number_fault(std::string_view text, std::string_view role,
                                        bool may_be_negative) {
  const auto value = parse_decimal(text);
  const auto fault = [&](const char* why) { return std::string(role) + " " + excerpt(text) + why; };
  if (!value) return fault(" is not a number");
  if (!within_limit(*value)) return fault(" is past the limit of 1e30");
  if (value->mantissa < 0 && !may_be_negative) return fault(" is negative");
  return std::nullopt;
}

std::string Place::str() const {
  const std::string name(file);
  if (!list.empty()) return name + ": " + std::string(list) + "[" + std::to_string(line) + "]";
  return line == 0 ? name : name + ":" + std::to_string(line);
}

void Place::fail(const std::string& cause) const { throw InputError(str() + ": " + cause); }

Decimal Place::number(std::string_view text, std::string_view role) const {
  const auto value = parse_decimal(text);
  if (!value || !within_limit(*value)) fail(*number_fault(text, role, true));
  return *value;
}

double Place::amount(std::string_view text, std::string_view role) const {
  const Decimal value = number(text, role);
  if (value.mantissa < 0) fail(*number_fault(text, role, false));
  return value.to_double();
}

std::uint64_t Place::count(std::string_view text, std::string_view role) const {
  const auto value = whole_number(text);
  if (!value || *value > std::uint64_t{IdView::largest_number}) {
    fail(std::string(role) + " " + excerpt(text) + " is not a whole number of up to 18 digits");
  }
  return *value;
}

std::uint32_t Place::vertex(std::string_view text, std::uint64_t first,
                            std::uint64_t vertices) const {
  const auto value = whole_number(text);
  if (!value || *value < first || *value - first >= vertices) {
    fail("vertex " + excerpt(text) + " is not one of the " + std::to_string(vertices) +
         " that are numbered from " + std::to_string(first));
  }
  return static_cast<std::uint32_t>(*value - first);
}

void Place::require_short(std::string_view name) const {
  constexpr std::size_t longest = 65'536;
  if (name.size() > longest) fail(excerpt(name) + " is past the limit of 65,536 bytes for a name");
}

void Place::expect(std::uint64_t declared, std::uint64_t found, std::string_view things) const {
  if (declared == found) return;
  fail("declares " + std::to_string(declared) + " " + std::string(things) + ", but the file has " +
       std::to_string(found) + "; copy it again or correct this line");
}

void Line::require_words(std::size_t least, std::size_t most, std::string_view shape) const {
  if (words.size() >= least && words.size() <= most) return;
  fail("expected " + std::string(shape) + ", not " + excerpt(text));
}

void for_each_line(const TextSource& text, const std::function<void(const Line&)>& visit,
                   std::string_view separators, std::string_view marks) {
  enum Kind : std::uint8_t { letter, blank, mark };
  std::array<Kind, 256> kinds{};
  kinds[' '] = kinds['\t'] = blank;
  for (const unsigned char c : separators) kinds[c] = blank;
  for (const unsigned char c : marks) kinds[c] = mark;
  std::vector<std::string_view> words;
  read_head(text, 0, [&](const NumberedLine& line) {
    const auto kind = [&](std::size_t at) {
      return kinds[static_cast<unsigned char>(line.text[at])];
    };
    words.clear();
    for (std::size_t start = 0, end = 1; start < line.text.size(); start = end++) {
      if (kind(start) == blank) continue;
      while (kind(start) == letter && end < line.text.size() && kind(end) == letter) ++end;
      words.push_back(line.text.substr(start, end - start));
    }
    visit({{text.files[0].name, line.number}, line.text, words});
    return true;
  });
}

std::string name_key(std::string_view name) {
  std::string key;
  for (const char c : name | std::views::transform(lower_case)) {
    if (is_ascii_digit(c) || (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127)
      key += c;
  }
  return key;
}

}  // namespace hibana::graph
