#include "overview/bounded.hpp"

namespace hibana::detail::overview {

std::string clipped(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  const auto within_character = [&](std::size_t at) { return (text[at] & 0xC0) == 0x80; };
  std::size_t head = most / 2;
  std::size_t tail = text.size() - head;
  while (head > 0 && within_character(head)) --head;
  while (tail < text.size() && within_character(tail)) ++tail;
  return std::string(text.substr(0, head)).append("…").append(text.substr(tail));
}

}  // namespace hibana::detail::overview
