#include "escape.hpp"

#include <boost/locale/utf.hpp>

namespace hibana::cli {
namespace {

namespace utf = boost::locale::utf;

struct Character {
  std::string_view bytes;
  utf::code_point code;

  bool invalid() const { return code == utf::illegal; }
  bool control() const { return code < 0x20 || (code >= 0x7f && code < 0xa0); }
};

/// Removes the first character, or one byte if the text does not start with valid UTF-8.
Character take_character(std::string_view& text) {
  auto end = text.begin();
  const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
  const Character first = code == utf::illegal || code == utf::incomplete
                              ? Character{text.substr(0, 1), utf::illegal}
                              : Character{{text.begin(), end}, code};
  text.remove_prefix(first.bytes.size());
  return first;
}

void append_hex(std::string& out, std::string_view prefix, unsigned char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  out += prefix;
  out += digits[byte / 16];
  out += digits[byte % 16];
}

}  // namespace

std::string escape_for_terminal(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const Character next = take_character(text);
    if (next.invalid() || next.control()) {
      for (const char byte : next.bytes) append_hex(out, "\\x", static_cast<unsigned char>(byte));
    } else {
      out += next.bytes;
    }
  }
  return out;
}

std::string escape_for_csv(std::string_view text) {
  // Readers trim bare fields, skip comment lines, and take an empty field for a missing value.
  const bool bare = !text.empty() && !std::string_view(" #%").contains(text.front()) &&
                    text.back() != ' ' && text.find_first_of(",\"\r\n\t") == text.npos;
  if (bare) return std::string(text);
  std::string out = "\"";
  for (const char byte : text) out.append(byte == '"' ? 2 : 1, byte);
  return out + '"';
}

std::string escape_for_json(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const Character next = take_character(text);
    if (next.invalid()) {
      append_hex(out, "\\udc", static_cast<unsigned char>(next.bytes[0]));
    } else if (next.control()) {
      append_hex(out, "\\u00", static_cast<unsigned char>(next.code));
    } else {
      if (next.code == '"' || next.code == '\\') out += '\\';
      out += next.bytes;
    }
  }
  return out;
}

}  // namespace hibana::cli
