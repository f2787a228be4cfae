#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "hibana/serial/bytes.hpp"

namespace hibana::detail {

/// `size` bytes from `offset` on. `read_at(offset, room)` must fill the room or throw.
Chunks read_chunks(std::uint64_t offset, std::uint64_t size, auto read_at) {
  Chunks chunks;
  for (std::uint64_t done = 0; done < size; done += chunk_size) {
    std::string& chunk = chunks.emplace_back();
    const std::size_t length = std::min<std::uint64_t>(size - done, chunk_size);
    chunk.resize_and_overwrite(length,
                               [=](char* /*data*/, std::size_t /*room*/) { return length; });
    read_at(offset + done, std::span<char>(chunk));
  }
  return chunks;
}

}  // namespace hibana::detail
