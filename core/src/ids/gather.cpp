#include "ids/gather.hpp"

#include <algorithm>

namespace hibana {

void adopt_text(IdList& list) {
  constexpr std::size_t lookahead = 24;
  const auto address_in = [&](std::size_t i) {
    return reinterpret_cast<const char*>(list.entries[i] >> 1);
  };
  std::size_t used = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    __builtin_prefetch(address_in(std::min(i + lookahead, list.size() - 1)));
    if ((list.entries[i] & 1) == 0) continue;
    std::uint32_t length = 0;
    std::memcpy(&length, address_in(i), sizeof length);
    const std::size_t size = sizeof length + length;
    if (used + size > list.text.size()) list.text.resize(2 * (used + size));
    std::memcpy(list.text.data() + used, address_in(i), size);
    list.entries[i] = static_cast<std::int64_t>((used * 2) + 1);
    used += size;
  }
  list.text.resize(used);
}

}  // namespace hibana
