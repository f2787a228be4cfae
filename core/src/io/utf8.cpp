#include "io/utf8.hpp"

#include <boost/locale/utf.hpp>

namespace hibana {

Character take_character(std::string_view& text) {
  namespace utf = boost::locale::utf;
  const char* end = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(end, text.data() + text.size());
  const Character first = code == utf::illegal || code == utf::incomplete
                              ? Character{text.substr(0, 1), utf::illegal}
                              : Character{{text.data(), end}, code};
  text.remove_prefix(first.bytes.size());
  return first;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_character(text).invalid()) return false;
  }
  return true;
}

bool is_utf8_text(std::string_view text) { return !text.contains('\0') && is_utf8(text); }

}  // namespace hibana
