#include "hibana/text.hpp"

namespace hibana {

Text::Text(std::string_view text) {
  if (text.size() > most_in_place) {
    copy_to_heap(text);
  } else {
    rest_ = std::uint64_t{text.size()} << 56U;
    text.copy(reinterpret_cast<char*>(this), text.size());
  }
}

void Text::copy_to_heap(std::string_view text) {
  char* bytes = new char[text.size()];
  text.copy(bytes, text.size());
  head_ = std::bit_cast<std::uint64_t>(bytes);
  rest_ = on_heap + text.size();
}

}  // namespace hibana
