#include "ratings/shuffle.hpp"

#include <algorithm>
#include <atomic>
#include <ranges>
#include <utility>

namespace hibana::ml::detail {
namespace {

Runs split_by_owner(Run run, const Cuts& users) {
  Runs pieces(users.starts.size() - 1);
  if (run.size() == 0) return pieces;
  // Files are often sorted by user, and then most runs have one owner.
  const auto [lowest, highest] =
      pieces.size() == 1 ? std::ranges::minmax_result{0U, 0U} : std::ranges::minmax(run.users);
  if (users.owner_of(lowest) == users.owner_of(highest)) {
    pieces[users.owner_of(lowest)] = std::move(run);
    return pieces;
  }
  std::vector<std::size_t> sizes(pieces.size());
  for (const std::uint32_t user : run.users) ++sizes[users.owner_of(user)];
  for (auto [piece, size] : std::views::zip(pieces, sizes)) piece.reserve(size);
  for (std::size_t i = 0; i < run.size(); ++i) {
    pieces[users.owner_of(run.users[i])].push_back(run.users[i], run.items[i], run.values[i]);
  }
  return pieces;
}

/// The transpose of the columns from `first` up to `end`, whose rows are numbered from `offset`.
SparseRows transpose(int threads, const SparseRows& matrix, std::uint32_t first, std::uint32_t end,
                     std::uint32_t offset) {
  const auto list = [&](std::size_t part, std::size_t parts, auto emit) {
    const auto [from, to] = nth_run(matrix.entries(), part, parts);
    const auto row_at = [&](std::size_t entry) -> std::size_t {
      return std::ranges::lower_bound(matrix.starts, entry) - matrix.starts.begin();
    };
    for (std::size_t row = row_at(from), last = row_at(to); row < last; ++row) {
      const auto columns = matrix.columns_of(row);
      const auto values = matrix.values_of(row);
      std::size_t i = std::ranges::lower_bound(columns, first) - columns.begin();
      for (; i < columns.size() && columns[i] < end; ++i) {
        emit(columns[i] - first, offset + row, values[i]);
      }
    }
  };
  return group_by_row(threads, end - first, matrix.entries(), list);
}

/// Joins matrices with the same rows side by side.
SparseRows join(int threads, std::vector<SparseRows> pieces) {
  if (pieces.size() == 1) return std::move(pieces.front());
  SparseRows whole;
  whole.starts.assign(pieces.front().starts.size(), 0);
  for (const SparseRows& piece : pieces) {
    std::ranges::transform(whole.starts, piece.starts, whole.starts.begin(), std::plus{});
  }
  whole.columns.resize(whole.entries());
  whole.values.resize(whole.entries());
  for_each_share(threads, whole.rows(), 1024, [&](Share share) {
    for (std::size_t row = share.begin; row < share.end; ++row) {
      std::uint64_t place = whole.starts[row];
      for (const SparseRows& piece : pieces) {
        std::ranges::copy(piece.columns_of(row), whole.columns.data() + place);
        std::ranges::copy(piece.values_of(row), whole.values.data() + place);
        place += piece.length(row);
      }
    }
  });
  return whole;
}

}  // namespace

Rounds<SparseRows> gather_users(Peer& peer, Runs runs, const Cuts& users) {
  std::vector<Runs> outgoing(peer.count());
  for (Runs& letter : outgoing) letter.resize(runs.size());
  for_each_share(peer.threads(), runs.size(), 1, [&](Share share) {
    Runs pieces = split_by_owner(std::move(runs[share.begin]), users);
    for (auto [letter, piece] : std::views::zip(outgoing, pieces)) {
      letter[share.begin] = std::move(piece);
    }
  });
  runs.clear();
  for (Runs& letter : co_await peer.exchange(std::move(outgoing))) {
    for (Run& run : letter) {
      if (run.size() > 0) runs.push_back(std::move(run));
    }
  }

  const std::uint32_t first = users.starts[peer.index()];
  const auto list = [&](std::size_t part, std::size_t parts, auto emit) {
    const auto [from, to] = nth_run(runs.size(), part, parts);
    for (const Run& run : std::span(runs).subspan(from, to - from)) {
      for (const auto [user, item, value] : std::views::zip(run.users, run.items, run.values)) {
        emit(user - first, item, value);
      }
    }
  };
  SparseRows rows = group_by_row(peer.threads(), users.size(peer.index()), count_rows(runs), list);
  release(runs);
  co_return rows;
}

Rounds<SparseRows> gather_items(Peer& peer, const SparseRows& by_user, const Cuts& users,
                                const Cuts& items) {
  std::vector<SparseRows> outgoing;
  for (int owner = 0; owner < peer.count(); ++owner) {
    outgoing.push_back(transpose(peer.threads(), by_user, items.starts[owner],
                                 items.starts[owner + 1], users.starts[peer.index()]));
  }
  co_return join(peer.threads(), co_await peer.exchange(std::move(outgoing)));
}

Rounds<> plan_imports(Peer& peer, SparseRows& ratings, Block& other, const Cuts& cuts) {
  constexpr std::size_t grain = 1 << 16;
  std::vector<Array<std::uint32_t>> wanted(peer.count());
  if (other.rows() < cuts.total()) {
    Array<std::uint32_t> slots(cuts.total(), 0);  // At first, whether a row is mentioned.
    for_each_share(peer.threads(), ratings.entries(), grain, [&](Share share) {
      for (std::size_t i = share.begin; i < share.end; ++i) {
        const std::atomic_ref mentioned(slots[ratings.columns[i]]);
        if (mentioned.load(std::memory_order_relaxed) == 0) {
          mentioned.store(1, std::memory_order_relaxed);
        }
      }
    });
    for (int owner = 0; owner < peer.count(); ++owner) {
      for (std::uint32_t row = 0; row < cuts.size(owner); ++row) {
        const std::uint32_t place = cuts.starts[owner] + row;
        if (owner == peer.index()) {
          slots[place] = row;
        } else if (slots[place] != 0) {
          slots[place] = other.slots();
          other.imports.push_back(place);
          wanted[owner].push_back(row);
        }
      }
    }
    for_each_share(peer.threads(), ratings.entries(), grain, [&](Share share) {
      for (std::size_t i = share.begin; i < share.end; ++i) {
        ratings.columns[i] = slots[ratings.columns[i]];
      }
    });
  }
  other.exports = co_await peer.exchange(std::move(wanted));
}

}  // namespace hibana::ml::detail
