#include "ratings/entries.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "hibana/io/table_reader.hpp"
#include "hibana/io/team_input.hpp"
#include "parallel/team.hpp"
#include "ratings/table.hpp"

namespace hibana::ml::detail {
namespace {

constexpr std::size_t longest_run = std::size_t{1} << 19;

/// The last run, with room for `rows` more. Runs double in size up to a huge page a column.
Run& run_with_room(Runs& runs, std::size_t rows) {
  if (runs.empty() || runs.back().size() + rows > runs.back().values.capacity()) {
    const std::size_t doubled = std::size_t{4096} << std::min<std::size_t>(runs.size(), 10);
    runs.emplace_back().reserve(std::max(rows, std::min(doubled, longest_run)));
  }
  return runs.back();
}

void append(Runs& runs, const TableBatch& batch) {
  Run& run = run_with_room(runs, batch.rows);
  const std::size_t first = run.size();
  run.users.resize(first + batch.rows);
  run.items.resize(first + batch.rows);
  run.values.resize(first + batch.rows);
  std::ranges::copy(batch.columns[user_column].ids, run.users.data() + first);
  std::ranges::copy(batch.columns[item_column].ids, run.items.data() + first);
  const auto values = batch.columns[value_column].numbers;
  for (std::size_t row = 0; row < batch.rows; ++row) {
    run.values[first + row] = values.empty() ? 1 : static_cast<float>(values[row].to_double());
  }
}

/// Copies a batch into runs, with its own codes.
Runs runs_of(const RatingBatch& batch) {
  Runs runs;
  for (std::size_t first = 0; first < batch.values.size(); first += longest_run) {
    const auto copy = [&]<class T>(const Array<T>& column) {
      Array<T> part(std::min(longest_run, column.size() - first));
      std::copy_n(column.data() + first, part.size(), part.data());
      return part;
    };
    runs.push_back({copy(batch.users), copy(batch.items), copy(batch.values)});
  }
  return runs;
}

/// Rewrites one column of `runs` from the codes of an encoder that interned `names` to another's.
void recode(Runs& runs, Array<std::uint32_t> Run::* column, const IdList& names, IdEncoder& to) {
  if (names.empty()) return;
  Array<std::uint32_t> codes(names.size());
  for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = to.encode(names[i]);
  for (Run& run : runs) {
    for (std::uint32_t& code : run.*column) {
      if (code >= IdEncoder::first_interned) code = codes[code - IdEncoder::first_interned];
    }
  }
}

}  // namespace

std::size_t count_rows(const Runs& runs) {
  std::size_t rows = 0;
  for (const Run& run : runs) rows += run.size();
  return rows;
}

Entries read_entries(const Peer& peer, const TablePlan& plan) {
  // Partitions may have teams of different sizes. A part nests in its partition's share because
  // both are cut at fractions of the same bytes.
  const std::size_t team = peer.threads();
  std::vector<Entries> parts(team);
  TeamInput input;
  for_each_share(peer.threads(), team, 1, [&](Share share) {
    Entries& part = parts[share.begin];
    input.count([&] {
      read_table(plan, (peer.index() * team) + share.begin, peer.count() * team,
                 {.encoders = {&part.users, &part.items}},
                 [&](const TableBatch& batch) { append(part.runs, batch); });
    });
  });

  Entries all = std::move(parts.front());
  for (Entries& part : std::span(parts).subspan(1)) {
    recode(part.runs, &Run::users, part.users.interned(), all.users);
    recode(part.runs, &Run::items, part.items.interned(), all.items);
    for (Run& run : part.runs) all.runs.push_back(std::move(run));
  }
  return all;
}

Entries read_entries(const Peer& /*peer*/, const Input<Rating>& rows) {
  Entries entries;
  rows.for_each([&](const Rating& row) {
    check_value(row);
    run_with_room(entries.runs, 1)
        .push_back(entries.users.encode(row.user), entries.items.encode(row.item), row.value);
  });
  return entries;
}

Entries read_entries(const Peer& peer, const Input<SharedBatch>& batches) {
  std::vector<SharedBatch> held;
  batches.for_each([&](const SharedBatch& batch) { held.push_back(batch); });
  std::vector<Runs> copies(held.size());
  for_each_share(peer.threads(), held.size(), 1,
                 [&](Share share) { copies[share.begin] = runs_of(*held[share.begin]); });
  Entries all;
  for (auto&& [batch, runs] : std::views::zip(held, copies)) {
    recode(runs, &Run::users, batch->user_names, all.users);
    recode(runs, &Run::items, batch->item_names, all.items);
    for (Run& run : runs) all.runs.push_back(std::move(run));
  }
  return all;
}

}  // namespace hibana::ml::detail
