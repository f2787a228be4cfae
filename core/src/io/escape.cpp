#include "hibana/io/escape.hpp"

#include <algorithm>

#include "hibana/io/text_source.hpp"
#include "io/table/non_rows.hpp"
#include "io/utf8.hpp"

namespace hibana {
namespace {

void append_hex(std::string& out, std::string_view prefix, unsigned char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  out += prefix;
  out += digits[byte / 16];
  out += digits[byte % 16];
}

/// Control characters, and those that break a line or reorder the text after them.
bool is_control(const Character& character) {
  const char32_t code = character.code;
  return character.control() || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string escape_for_terminal(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const Character next = take_character(text);
    if (next.invalid() || is_control(next)) {
      for (const char byte : next.bytes) append_hex(out, "\\x", static_cast<unsigned char>(byte));
    } else {
      out += next.bytes;
    }
  }
  return out;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string out = "\"";
  while (!text.empty() && out.size() <= longest) {
    const Character next = take_character(text);
    const bool escape = next.invalid() || is_control(next);
    for (const char c : next.bytes) {
      const auto byte = static_cast<unsigned char>(c);
      out += escape ? std::string{'\\', 'x', hex[byte / 16], hex[byte % 16]} : std::string{c};
    }
  }
  return out + (text.empty() ? "\"" : "...\"");
}

std::string escape_for_csv(std::string_view text, char separator) {
  const auto is_syntax = [&](char c) {
    return c == separator || c == ',' || c == '"' || c == '\r' || c == '\n' || c == '\t';
  };
  // Readers trim bare fields, skip comments, rules and byte-order marks, and take an empty field
  // for a missing value.
  const bool bare = !text.empty() && !std::string_view(" #%").contains(text.front()) &&
                    text.back() != ' ' && !text.starts_with("\xEF\xBB\xBF") &&
                    std::ranges::none_of(text, is_syntax) && !is_frame(text);
  if (bare) return std::string(text);
  std::string out = "\"";
  for (const char byte : text) out.append(byte == '"' ? 2 : 1, byte);
  return out + '"';
}

std::string escape_for_json(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c < '\x7f' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const Character next = take_character(text);
    if (next.invalid()) {
      append_hex(out, "\\udc", static_cast<unsigned char>(next.bytes[0]));
    } else if (is_control(next)) {
      append_hex(out, "\\u", static_cast<unsigned char>(next.code >> 8U));
      append_hex(out, "", static_cast<unsigned char>(next.code));
    } else {
      if (next.code == '"' || next.code == '\\') out += '\\';
      out += next.bytes;
    }
  }
  return out;
}

}  // namespace hibana
