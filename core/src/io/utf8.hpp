#pragma once

#include <string_view>

namespace hibana {

struct Character {
  std::string_view bytes;
  char32_t code;

  [[nodiscard]] bool invalid() const { return code > 0x10FFFF; }
  [[nodiscard]] bool control() const { return code < 0x20 || (code >= 0x7F && code < 0xA0); }
};

/// Removes the first character, or one byte if the text does not start with valid UTF-8.
Character take_character(std::string_view& text);

[[nodiscard]] bool is_utf8(std::string_view text);

/// Whether `text` is well-formed UTF-8 with no NUL.
[[nodiscard]] bool is_utf8_text(std::string_view text);

}  // namespace hibana
