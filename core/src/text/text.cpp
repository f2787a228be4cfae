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

void Codec<Text>::encode(Writer& out, const Text& text) {
  hibana::encode(out, std::pair(text.is_short() ? text.head_ : 0, text.rest_));
  if (!text.is_short()) out.write(text.data(), text.size());
}

Text Codec<Text>::decode(Reader& in) {
  const auto [head, rest] = hibana::decode<std::pair<std::uint64_t, std::uint64_t>>(in);
  Text text;
  text.head_ =
      rest < Text::on_heap ? head : std::bit_cast<std::uint64_t>(new char[rest - Text::on_heap]);
  text.rest_ = rest;
  if (!text.is_short()) in.read(const_cast<char*>(text.data()), text.size());
  return text;
}

}  // namespace hibana
