// A split in time is a cut: one for the whole table, or one for each user. Training gets exactly
// the rows before it, and the test those after it whose pair is new. Each user's rows meet in one
// partition to be judged, and their fates travel back in the same order.

#include "split/fates.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "hibana/ids/numbering.hpp"
#include "hibana/io/table_reader.hpp"
#include "hibana/loop.hpp"
#include "hibana/loop/width.hpp"
#include "ratings/table.hpp"
#include "split/times.hpp"

namespace hibana::ml::detail {
namespace {

/// In the order of the moments.
using Time = unsigned __int128;

Time ordinal(Moment moment) { return static_cast<Time>(moment) ^ (Time{1} << 127); }

/// A `Time` that needs no padding in a struct.
struct PackedTime {
  std::uint64_t high;
  std::uint64_t low;

  static PackedTime of(Time time) {
    return {static_cast<std::uint64_t>(time >> 64), static_cast<std::uint64_t>(time)};
  }
  [[nodiscard]] Time whole() const { return (Time{high} << 64) | low; }
};

/// A partition's rows.
struct Columns {
  IdEncoder user_ids;
  IdEncoder item_ids;
  Array<std::uint32_t> users;
  Array<std::uint32_t> items;
  Array<Time> times;
};

struct Visit {
  PackedTime time;
  std::uint32_t user;
  std::uint32_t item;
};

Columns read_columns(const Peer& peer, const TablePlan& plan, const SplitRule& rule) {
  Columns rows;
  TimeReader times{rule.style};
  const auto append = [&](const TableBatch& batch) {
    rows.users.append_range(batch.columns[user_column].ids);
    rows.items.append_range(batch.columns[item_column].ids);
    for (const Moment moment : times.moments) rows.times.push_back(ordinal(moment));
  };
  read_table(plan, peer.index(), peer.count(),
             {.encoders = {&rows.user_ids, &rows.item_ids}, .check = std::ref(times)}, append);
  if (!plan.has(times_column)) {
    rows.times.resize(rows.users.size());
    std::ranges::iota(rows.times, static_cast<Time>(peer.index()) << 64);
  }
  return rows;
}

/// The time from which the rows are nearest to `fraction` of all, found a bit in each round.
Rounds<Time> find_cut(Peer& peer, Array<Time> times, double fraction) {
  hwy::Sorter()(reinterpret_cast<hwy::uint128_t*>(times.data()), times.size(),
                hwy::SortAscending{});
  const auto before = [&](Time time) -> std::uint64_t {
    return std::ranges::lower_bound(times, time) - times.begin();
  };
  const std::uint64_t total = co_await peer.sum(std::uint64_t{times.size()});
  const auto rounded = static_cast<std::uint64_t>(std::llround((1 - fraction) * double(total)));
  const std::uint64_t wanted = std::min(rounded, total - 1);
  Time cut = 0;
  for (Time bit = Time{1} << 127; bit != 0; bit >>= 1) {
    const std::uint64_t earlier = co_await peer.sum(before(cut | bit));
    if (earlier <= wanted) cut |= bit;
  }
  // The rows at that very time stay together, on the side that leaves neither empty or fits best.
  const std::uint64_t without = co_await peer.sum(before(cut));
  const std::uint64_t with = co_await peer.sum(before(cut + 1));
  co_return without == 0 || (with < total && with - wanted < wanted - without) ? cut + 1 : cut;
}

/// Judges one user's rows at a time.
class Judge {
 public:
  struct Row {
    PackedTime time;
    std::uint32_t place;
    std::uint32_t item;
  };

  Judge(const SplitRule& rule, Time cut, std::size_t items)
      : rule_(rule), cut_(cut), marks_(items) {}

  /// The rows come in the table's order.
  void operator()(std::span<Row> rows, std::span<Fate> fates) {
    const auto is_early = [&](const Row& row) { return row.time.whole() < cut_; };
    const auto early = rule_.by == SplitBy::time
                           ? std::ranges::partition(rows, is_early).begin() - rows.begin()
                           : sort_and_cut(rows);
    ++mark_;
    for (const Row& row : rows.first(early)) {
      marks_[row.item] = mark_;
      fates[row.place] = Fate::train;
    }
    for (const Row& row : rows.subspan(early)) {
      fates[row.place] = marks_[row.item] == mark_ ? Fate::dropped : Fate::test;
    }
  }

 private:
  std::ptrdiff_t sort_and_cut(std::span<Row> rows) {
    std::ranges::sort(rows, {},
                      [](const Row& row) { return std::pair(row.time.whole(), row.place); });
    ++mark_;
    firsts_.clear();
    for (std::ptrdiff_t i = 0; i < std::ssize(rows); ++i) {
      if (std::exchange(marks_[rows[i].item], mark_) != mark_) firsts_.push_back(i);
    }
    return firsts_.size() > rule_.last ? firsts_[firsts_.size() - rule_.last] : std::ssize(rows);
  }

  SplitRule rule_;
  Time cut_;
  std::vector<std::uint64_t> marks_;  // For each item, the last pass that met it.
  std::uint64_t mark_ = 0;
  std::vector<std::ptrdiff_t> firsts_;
};

/// The fate of each visit of each letter. Users are numbered from 0 within this partition.
std::vector<Array<Fate>> judge_letters(std::vector<Array<Visit>> letters, std::size_t users,
                                       Judge judge) {
  std::vector<std::size_t> starts(users + 2);
  for (const auto& letter : letters) {
    for (const Visit& visit : letter) ++starts[visit.user + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (starts.back() > std::numeric_limits<std::uint32_t>::max()) {
    throw JobError("a partition of the split has over 4,294,967,295 rows; raise --partitions");
  }
  Array<Judge::Row> rows(starts.back());
  std::vector<Array<Fate>> replies;
  std::uint32_t place = 0;
  for (auto& letter : letters) {
    for (const auto& [time, user, item] : letter) rows[starts[user + 1]++] = {time, place++, item};
    replies.emplace_back(letter.size());
    release(letter);
  }
  Array<Fate> fates(rows.size());
  for (std::size_t user = 0; user < users; ++user) {
    judge(std::span(rows).subspan(starts[user], starts[user + 1] - starts[user]), fates);
  }
  const Fate* next = fates.data();
  for (auto& reply : replies) next = std::ranges::copy_n(next, std::ssize(reply), reply.data()).in;
  return replies;
}

Rounds<Array<Fate>> cut_in_time(Peer& peer, const TablePlan& plan, const SplitRule& rule) {
  constexpr std::uint64_t peak_bytes_a_row = 56;
  Columns rows = read_columns(peer, plan, rule);
  peer.require_memory(rows.users.size() * peak_bytes_a_row, "splitting the ratings");
  const IdDirectory users = co_await number_ids(peer, rows.user_ids, IdColumns(1, rows.users));
  const IdDirectory items = co_await number_ids(peer, rows.item_ids, IdColumns(1, rows.items));
  Time cut = ordinal(rule.from.value_or(0));
  if (rule.by == SplitBy::time && !rule.from) {
    cut = co_await find_cut(peer, rows.times, rule.fraction);
  }

  const auto count = static_cast<std::uint32_t>(peer.count());
  std::vector<Array<Visit>> letters(count);
  for (auto& letter : letters) letter.reserve(rows.users.size() / count * 9 / 8);
  for (std::size_t row = 0; row < rows.users.size(); ++row) {
    const std::uint32_t user = rows.users[row];
    letters[user % count].push_back(
        {PackedTime::of(rows.times[row]), user / count, rows.items[row]});
  }
  release(rows.times);
  release(rows.items);
  letters = co_await peer.exchange(std::move(letters));
  const auto replies = co_await peer.exchange(judge_letters(
      std::move(letters), (users.total() / count) + 1, Judge(rule, cut, items.total())));

  Array<Fate> fates(rows.users.size());
  std::vector<std::size_t> taken(count);
  for (std::size_t row = 0; row < fates.size(); ++row) {
    const std::uint32_t owner = rows.users[row] % count;
    fates[row] = replies[owner][taken[owner]++];
  }
  co_return fates;
}

std::vector<Array<Fate>> draw_part(int part, int parts, const TablePlan& plan,
                                   const SplitRule& rule) {
  IdEncoder ids;
  std::vector<Array<Fate>> fates(1);
  read_table(plan, part, parts, {.encoders = {&ids, &ids}}, [&](const TableBatch& batch) {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      const bool drawn = is_drawn_for_test(ids.decode(batch.columns[user_column].ids[row]),
                                           ids.decode(batch.columns[item_column].ids[row]),
                                           rule.fraction, rule.seed);
      fates[0].push_back(drawn ? Fate::test : Fate::train);
    }
  });
  return fates;
}

}  // namespace

bool is_drawn_for_test(IdView user, IdView item, double fraction, std::uint64_t seed) {
  const std::uint64_t bits = mix(mix(mix(seed + 1) ^ user.hash()) + item.hash());
  return static_cast<double>(bits >> 11) * 0x1p-53 < fraction;
}

Dataset<Array<Fate>> decide_fates(Context& context, const TablePlan& plan, const SplitRule& rule) {
  if (rule.by != SplitBy::random) {
    const int width = loop_width(context, context.default_partitions());
    return resident_loop(context, width, fn<cut_in_time>, plan, rule);
  }
  const int parts = table_rows(context, plan).partitions();
  return context.generate(parts, fn<draw_part>, parts, plan, rule);
}

}  // namespace hibana::ml::detail
