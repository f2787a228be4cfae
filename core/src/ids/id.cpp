#include "hibana/ids/id.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "ids/id_class.hpp"

namespace hibana {
namespace {

constexpr std::size_t most_digits = 18;

std::string_view without_sign(std::string_view text) {
  return text.starts_with('-') ? text.substr(1) : text;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Orders two canonical numbers of one sign by their size.
std::strong_ordering compare_magnitudes(std::string_view left, std::string_view right) {
  return left.size() != right.size() ? left.size() <=> right.size() : left <=> right;
}

}  // namespace

std::optional<std::int64_t> canonical_number(std::string_view text) {
  const std::string_view digits = without_sign(text);
  if (digits.empty() || digits.size() > most_digits || (digits[0] == '0' && text.size() > 1)) {
    return std::nullopt;
  }
  std::int64_t number = 0;
  for (const char c : digits) {
    if (!is_digit(c)) return std::nullopt;
    number = (number * 10) + (c - '0');
  }
  return digits.size() == text.size() ? number : -number;
}

IdClass class_of(IdView id) {
  if (id.is_number()) return IdClass::number;
  const std::string_view digits = without_sign(id.text());
  if (digits.size() <= most_digits || digits[0] == '0' || !std::ranges::all_of(digits, is_digit)) {
    return IdClass::text;
  }
  return id.text()[0] == '-' ? IdClass::long_negative : IdClass::long_positive;
}

IdView::IdView(std::string_view text) {
  const auto number = canonical_number(text);
  *this = number ? of_number(*number) : of_text(text);
}

std::string IdView::str() const {
  std::string out;
  append_to(out);
  return out;
}

void IdView::append_to(std::string& out) const {
  if (is_number()) {
    std::array<char, most_digits + 2> digits{};
    out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number_).ptr);
  } else {
    out += text();
  }
}

std::uint64_t IdView::hash() const {
  return is_number() ? XXH3_64bits_withSeed(&number_, sizeof number_, 1)
                     : XXH3_64bits(text().data(), text().size());
}

std::strong_ordering IdView::compare_with_text(const IdView& other) const {
  const IdClass own = class_of(*this);
  if (const IdClass theirs = class_of(other); own != theirs) return own <=> theirs;
  if (own == IdClass::long_negative) return compare_magnitudes(other.text(), text());
  if (own == IdClass::long_positive) return compare_magnitudes(text(), other.text());
  return text() <=> other.text();
}

}  // namespace hibana
