#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/function_ref.hpp"
#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// Shows `visit` all of a file, in order. It may change each piece in place.
inline void for_each_piece(const hibana::FileReader& file,
                           FunctionRef<void(std::span<char>)> visit) {
  constexpr std::uint64_t piece_bytes = std::uint64_t{8} << 20U;
  const std::uint64_t size = file.facts().size;
  std::vector<char> room(std::min(size, piece_bytes));
  for (std::uint64_t done = 0; done < size; done += piece_bytes) {
    const auto piece = std::span(room).first(std::min(size - done, piece_bytes));
    if (file.read_at(done, piece) != piece.size()) {
      throw InputError(file.facts().path + ": the file shrank while it was being read");
    }
    visit(piece);
  }
}

/// Copies it, and closes the copy.
inline void pour(const hibana::FileReader& from, hibana::FileWriter& to) {
  for_each_piece(from, [&](std::span<char> piece) { to.write({piece.data(), piece.size()}); });
  to.close();
}

}  // namespace hibana::detail
