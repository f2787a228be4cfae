#include "ratings/hold_out.hpp"

#include <utility>
#include <vector>

#include "hibana/serial/hash.hpp"
#include "ratings/values.hpp"

namespace hibana::ml::detail {
namespace {

/// The hash of the id in each slot.
Rounds<Array<std::uint64_t>> hashes_of(Peer& peer, const Block& block) {
  Array<std::uint64_t> hashes(block.rows());
  for (std::size_t row = 0; row < block.rows(); ++row) hashes[row] = block.names[row].hash();
  std::vector<Array<std::uint64_t>> outgoing;
  for (const Array<std::uint32_t>& rows : block.exports) {
    Array<std::uint64_t>& letter = outgoing.emplace_back();
    for (const std::uint32_t row : rows) letter.push_back(hashes[row]);
  }
  for (const auto& letter : co_await peer.exchange(std::move(outgoing)))
    hashes.append_range(letter);
  co_return hashes;
}

/// The entries for which `keep(row, column)` holds.
template <class Keep>
SparseRows select(int threads, const SparseRows& matrix, Keep keep) {
  const auto list = [&](std::size_t part, std::size_t parts, auto emit) {
    const auto [from, to] = nth_run(matrix.rows(), part, parts);
    for (std::size_t row = from; row < to; ++row) {
      for (std::size_t i = matrix.starts[row]; i < matrix.starts[row + 1]; ++i) {
        if (keep(row, matrix.columns[i])) emit(row, matrix.columns[i], matrix.values[i]);
      }
    }
  };
  return group_by_row(threads, matrix.rows(), matrix.entries(), list);
}

template <class Keep>
Block select(int threads, const Block& block, Keep keep) {
  return {.first = block.first,
          .names = block.names,
          .ratings = select(threads, block.ratings, keep),
          .imports = block.imports,
          .exports = block.exports};
}

}  // namespace

Rounds<HeldOutBlocks> hold_out(Peer& peer, const RatingBlocks& ratings, double fraction,
                               std::uint64_t seed) {
  peer.require_memory(2 * ratings.bytes(), "holding ratings out");
  Array<std::uint64_t> users = co_await hashes_of(peer, ratings.users);
  const Array<std::uint64_t> items = co_await hashes_of(peer, ratings.items);
  for (std::uint64_t& user : users) user = mix(user + mix(~seed));

  const auto bar = static_cast<std::uint64_t>(fraction * 0x1p64);
  const auto held = [&](std::size_t user, std::size_t item) {
    return mix(users[user] ^ items[item]) < bar;
  };
  const auto kept = [&](std::size_t user, std::size_t item) { return !held(user, item); };
  const auto kept_by_item = [&](std::size_t item, std::size_t user) { return kept(user, item); };
  HeldOutBlocks split{.training = {.users = select(peer.threads(), ratings.users, kept),
                                   .items = select(peer.threads(), ratings.items, kept_by_item)},
                      .held_out = select(peer.threads(), ratings.users.ratings, held)};
  split.training.summary =
      co_await summarise_part(peer, split.training.users.ratings, ratings.summary);
  co_return split;
}

}  // namespace hibana::ml::detail
