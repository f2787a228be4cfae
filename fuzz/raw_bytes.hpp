#pragma once

// Numbers as the stored formats hold them.

#include <string>
#include <string_view>

namespace hibana::fuzz {

std::string bytes_of(auto number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// What lies past the end counts as zeros.
template <class Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number number{};
  if (offset < bytes.size()) bytes.copy(reinterpret_cast<char*>(&number), sizeof number, offset);
  return number;
}

}  // namespace hibana::fuzz
