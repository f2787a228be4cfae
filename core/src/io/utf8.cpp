#include "io/utf8.hpp"

#include <boost/locale/utf.hpp>
#include <string>

#include "hibana/io/text_source.hpp"

namespace hibana {
namespace {

namespace utf = boost::locale::utf;

/// Takes one character off the front of `text`. A malformed byte is taken alone and gives 0.
utf::code_point take_character(std::string_view& text) {
  const char* next = text.data();
  const utf::code_point character = utf::utf_traits<char>::decode(next, text.data() + text.size());
  const bool malformed = character == utf::illegal || character == utf::incomplete;
  text.remove_prefix(malformed ? 1 : static_cast<std::size_t>(next - text.data()));
  return malformed ? 0 : character;
}

bool is_control(utf::code_point character) {
  return character < ' ' || (character >= 0x7F && character < 0xA0);
}

}  // namespace

bool is_utf8_text(std::string_view text) {
  while (!text.empty()) {
    if (take_character(text) == 0) return false;
  }
  return true;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string out = "\"";
  while (!text.empty() && out.size() <= longest) {
    const char* start = text.data();
    const bool escape = is_control(take_character(text));
    for (const char c : std::string_view(start, text.data())) {
      const auto byte = static_cast<unsigned char>(c);
      out += escape ? std::string{'\\', 'x', hex[byte / 16], hex[byte % 16]} : std::string{c};
    }
  }
  return out + (text.empty() ? "\"" : "...\"");
}

}  // namespace hibana
