#pragma once

// Letters and digits as ASCII has them, whatever the locale.

#include <string>

namespace hibana {

[[nodiscard]] constexpr bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }

[[nodiscard]] constexpr char lower_case(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

[[nodiscard]] inline std::string in_lower_case(std::string text) {
  for (char& c : text) c = lower_case(c);
  return text;
}

}  // namespace hibana
