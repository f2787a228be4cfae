#pragma once

// What the stored forms of a graph and of a network share (docs/graph-format.md).

#include <cstdint>

#include "hibana/files/binary_types.hpp"
#include "hibana/ids/id_list.hpp"

namespace hibana::graph {

using hibana::detail::BinaryFile;
using hibana::detail::BinaryReader;
using hibana::detail::BinaryWriter;
using hibana::detail::read_binary;
using hibana::detail::write_binary;

/// Starts a file with the format's version and the stamp of its saving.
void write_stamp(BinaryWriter& out, std::uint64_t stamp);
/// Refuses another version.
std::uint64_t read_stamp(BinaryReader& in);
/// The same, and refuses a file of another saving.
void require_stamp(BinaryReader& in, std::uint64_t stamp);

/// A signed number as a count, which is small if the number is near 0.
constexpr std::uint64_t zigzag(std::int64_t number) {
  return (static_cast<std::uint64_t>(number) << 1U) ^ static_cast<std::uint64_t>(number >> 63);
}
constexpr std::int64_t unzigzag(std::uint64_t count) {
  return static_cast<std::int64_t>((count >> 1U) ^ (0 - (count & 1U)));
}

/// Whether a power of ten is one that costs can have. Printing one writes out all its zeros.
constexpr bool is_cost_scale(std::int64_t scale) { return scale >= -1000 && scale <= 1000; }

void write_ids(BinaryWriter& out, const IdList& ids);
IdList read_ids(BinaryReader& in);

}  // namespace hibana::graph
