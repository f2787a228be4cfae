#include "hibana/io/spellings.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace hibana {

std::vector<std::string> other_spellings(std::string_view text) {
  std::vector<std::string> spellings;
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return spellings;
  for (const utf8proc_option_t form : {UTF8PROC_COMPOSE, UTF8PROC_DECOMPOSE}) {
    utf8proc_uint8_t* bytes = nullptr;
    const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                   std::ssize(text), &bytes, form);
    const std::unique_ptr<void, decltype(&std::free)> release(bytes, std::free);
    if (size < 0) break;
    const std::string_view other(reinterpret_cast<char*>(bytes), static_cast<std::size_t>(size));
    if (other != text) spellings.emplace_back(other);
  }
  return spellings;
}

}  // namespace hibana
