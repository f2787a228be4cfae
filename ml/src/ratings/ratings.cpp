#include "hibana/ml/ratings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "hibana/heap.hpp"
#include "hibana/ids/numbering.hpp"
#include "hibana/loop/width.hpp"
#include "hibana/stopwatch.hpp"
#include "ratings/shuffle.hpp"
#include "ratings/values.hpp"

namespace hibana::ml {
namespace detail {
namespace {

constexpr auto no_column_of_ratings =
    "there is no column of ratings; choose one with --value-column, or train on the pairs alone";

/// Numbers one side's ids, cuts it into blocks and gives this partition's block its names.
Rounds<Cuts> divide_side(Peer& peer, Runs& runs, Array<std::uint32_t> Run::* column,
                         IdEncoder& encoder, Block& block) {
  IdColumns codes;
  for (Run& run : runs) codes.emplace_back(run.*column);
  const IdDirectory directory = co_await number_ids(peer, encoder, std::move(codes));
  Cuts cuts = co_await balanced_cuts(peer, runs, column, directory.total());

  block.first = cuts.starts[peer.index()];
  Array<std::uint32_t> places(cuts.size(peer.index()));
  std::ranges::iota(places, block.first);
  block.names = co_await names_of(peer, directory, places);
  co_return cuts;
}

template <class Source>
Rounds<RatingBlocks> arrange(Peer& peer, const Source& source, const ValueRules& rules) {
  constexpr std::uint64_t peak_bytes_a_rating = 28;
  Entries entries = read_entries(peer, source);
  peer.require_memory(count_rows(entries.runs) * peak_bytes_a_rating, "arranging the ratings");
  const Stopwatch watch;

  RatingBlocks blocks;
  auto& [users, items, summary] = blocks;
  const Cuts user_cuts =
      co_await divide_side(peer, entries.runs, &Run::users, entries.users, users);
  const Cuts item_cuts =
      co_await divide_side(peer, entries.runs, &Run::items, entries.items, items);

  users.ratings = co_await gather_users(peer, std::move(entries.runs), user_cuts);
  summary = co_await settle_values(peer, users.ratings, rules);
  summary.users = user_cuts.total();
  summary.items = item_cuts.total();
  items.ratings = co_await gather_items(peer, users.ratings, user_cuts, item_cuts);

  co_await plan_imports(peer, users.ratings, items, item_cuts);
  co_await plan_imports(peer, items.ratings, users, user_cuts);
  trim_heap();  // The shuffle's small buffers, which the factor tables could not reuse.

  if (peer.index() == 0)
    peer.publish(event::LoopStep{"arrange ratings", 1, {{"seconds", watch.seconds()}}});
  co_return blocks;
}

/// One partition for each executor sends the fewest factor rows; its team uses the cores. Far more
/// partitions than cores would only multiply the copies of those rows.
int partitions_for(const Context& context) {
  const int chosen = context.settings().partitions;
  return chosen > 0 ? loop_width(context, chosen) : context.executors();
}

const char* describe(Duplicates rule) {
  switch (rule) {
    case Duplicates::last:
      return "the last value stands";
    case Duplicates::mean:
      return "their values are averaged";
    case Duplicates::sum:
      break;
  }
  return "their values add up";
}

}  // namespace
}  // namespace detail

Ratings::Ratings(Dataset<detail::RatingBlocks> blocks)
    : blocks_(std::move(blocks)),
      summary_(blocks_.map([](const detail::RatingBlocks& part) { return part.summary; })
                   .collect()
                   .front()) {
  if (summary_.repeats == 0) return;
  blocks_.context().publish(event::Notice{
      fmt::format("{} {} an earlier pair of user and item; {} (see --duplicates)", summary_.repeats,
                  summary_.repeats == 1 ? "row repeats" : "rows repeat",
                  detail::describe(summary_.duplicates))});
}

Ratings Ratings::load(Context& context, const std::string& path, const RatingOptions& options) {
  const TablePlan plan = detail::ready_to_read(context, plan_ratings(path, options.columns));
  if (options.values == Values::ratings && !plan.has(detail::value_column)) {
    throw InputError(path + ": " + detail::no_column_of_ratings);
  }
  Ratings ratings(
      resident_loop(
          context, detail::partitions_for(context), fn<detail::arrange<TablePlan>>, plan,
          detail::ValueRules{options.values, options.duplicates, detail::heading_of_values(plan)})
          .set_name("ratings"));
  if (ratings.summary().ratings == 0) throw InputError(path + ": there are no ratings");
  return ratings;
}

Ratings Ratings::from(const Dataset<Rating>& rows, const RatingOptions& options) {
  Context& context = rows.context();
  Ratings ratings(resident_loop(context, detail::partitions_for(context),
                                fn<detail::arrange<Input<Rating>>>, rows,
                                detail::ValueRules{options.values, options.duplicates})
                      .set_name("ratings"));
  if (ratings.summary().ratings == 0) throw InputError("the dataset of ratings is empty");
  return ratings;
}

Ratings Ratings::from(const RatingTable& table, const RatingOptions& options) {
  if (options.values == Values::ratings && !table.value_heading) {
    throw InputError(detail::no_column_of_ratings);
  }
  Context& context = table.batches.context();
  const auto heading = table.value_heading ? detail::heading_of_values(*table.value_heading)
                                           : detail::Heading::count;
  Ratings ratings(resident_loop(context, detail::partitions_for(context),
                                fn<detail::arrange<Input<detail::SharedBatch>>>, table.batches,
                                detail::ValueRules{options.values, options.duplicates, heading})
                      .set_name("ratings"));
  if (ratings.summary().ratings == 0) throw InputError("there are no ratings");
  return ratings;
}

}  // namespace hibana::ml
