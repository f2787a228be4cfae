#include "ratings/shuffle.hpp"

#include <algorithm>
#include <atomic>
#include <ranges>
#include <utility>

namespace hibana::ml::detail {
namespace {

/// Sends `letter_for(p)` to each partition `p`. It takes several rounds, so that the copies which
/// are made in transit are of few letters at a time.
template <class Letter>
Rounds<std::vector<Letter>> exchange_in_turns(Peer& peer, FunctionRef<Letter(int)> letter_for) {
  const int count = peer.count();
  const int turns = std::min(count, 8);
  const auto turn_of = [&](int from, int to) { return (to - from + count) % count % turns; };
  std::vector<Letter> received(count);
  for (int turn = 0; turn < turns; ++turn) {
    std::vector<Letter> letters(count);
    for (int to = 0; to < count; ++to) {
      if (turn_of(peer.index(), to) == turn) letters[to] = letter_for(to);
    }
    letters = co_await peer.exchange(std::move(letters));
    for (int from = 0; from < count; ++from) {
      if (turn_of(from, peer.index()) == turn) received[from] = std::move(letters[from]);
    }
  }
  co_return received;
}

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
  const auto move_over = [&](auto SparseRows::* array) {
    (whole.*array).resize(whole.entries());
    for_each_share(threads, whole.rows(), 1024, [&](Share share) {
      auto* place = (whole.*array).data() + whole.starts[share.begin];
      for (std::size_t row = share.begin; row < share.end; ++row) {
        for (const SparseRows& piece : pieces) {
          place = std::copy_n((piece.*array).data() + piece.starts[row], piece.length(row), place);
        }
      }
    });
    for (SparseRows& piece : pieces) release(piece.*array);
  };
  move_over(&SparseRows::columns);
  move_over(&SparseRows::values);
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
  const auto letter_for = [&](int owner) { return std::move(outgoing[owner]); };
  for (Runs& letter : co_await exchange_in_turns<Runs>(peer, letter_for)) {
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
  const auto letter_for = [&](int owner) {
    return transpose(peer.threads(), by_user, items.starts[owner], items.starts[owner + 1],
                     users.starts[peer.index()]);
  };
  co_return join(peer.threads(), co_await exchange_in_turns<SparseRows>(peer, letter_for));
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
