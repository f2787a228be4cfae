#include "hibana/ml/evaluate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "hibana/array.hpp"
#include "hibana/loop.hpp"
#include "hibana/ml/rating_table.hpp"
#include "query/ranking_metrics.hpp"
#include "ratings/table.hpp"

namespace hibana::ml {
namespace detail {
namespace {

struct Rules {
  std::uint32_t count = 0;
  float relevant_from = 0;
  bool measures_errors = false;
};

/// A relevant test row of a known user. An unknown item can never be listed but still counts among
/// the user's relevant ones, so it is a hash of its id, made larger than any row.
using Relevant = std::pair<std::uint64_t, std::uint64_t>;

/// The measures of the model, or of the baseline. Errors are in units of the training deviation.
struct Sums {
  ExactSum squared_error;
  ExactSum absolute_error;
  RankingSums ranking;
};

struct Tally {
  std::uint64_t rows = 0;
  std::uint64_t cold_rows = 0;
  std::uint64_t trained_rows = 0;
  std::uint64_t users = 0;
  Sums model;
  Sums baseline;

  Tally& operator+=(const Tally& other) {
    rows += other.rows;
    cold_rows += other.cold_rows;
    trained_rows += other.trained_rows;
    users += other.users;
    for (const auto sums : {&Tally::model, &Tally::baseline}) {
      (this->*sums).squared_error += (other.*sums).squared_error;
      (this->*sums).absolute_error += (other.*sums).absolute_error;
      (this->*sums).ranking += (other.*sums).ranking;
    }
    return *this;
  }
};

double error_unit(const RatingSummary& summary) {
  return summary.deviation > 0 ? summary.deviation : 1;
}

/// Counts and measures each test row, and sorts the relevant ones by the partition of their user.
std::vector<Array<Relevant>> judge_rows(const Input<Rating>& test, const StoredModel& model,
                                        const Rules& rules, int partitions, Tally& tally) {
  std::vector<Array<Relevant>> relevant(partitions);
  test.for_each([&](const Rating& row) {
    check_value(row);
    const auto user = model.users.find_of_many(row.user.view());
    const auto item = model.items.find_of_many(row.item.view());
    ++tally.rows;
    tally.cold_rows += user && item ? 0 : 1;
    if (user && item && std::ranges::binary_search(model.seen[*user], *item)) ++tally.trained_rows;
    const auto measure = [&](Part part, Sums& sums) {
      const StoredFactors& factors = *model.factors[part];
      const double predicted =
          predict_value(model, factors, user ? factors.users[*user] : nullptr, item);
      const double error = (predicted - row.value) / error_unit(model.summary);
      sums.squared_error += error * error;
      sums.absolute_error += std::abs(error);
    };
    if (rules.measures_errors) {
      measure(explicit_part, tally.model);
      measure(biases_part, tally.baseline);
    }
    if (user && row.value >= rules.relevant_from) {
      relevant[*user % partitions].emplace_back(*user,
                                                item ? *item : row.item.view().hash() | 1ULL << 63);
    }
  });
  return relevant;
}

/// Judges the lists of the users in `relevant`, which is sorted and distinct.
void judge_lists(std::span<const Relevant> relevant, const StoredModel& model, std::size_t count,
                 Tally& tally) {
  const auto same_user = [](const Relevant& a, const Relevant& b) { return a.first == b.first; };
  const auto by_user = relevant | std::views::chunk_by(same_user) | std::ranges::to<std::vector>();
  for (const auto block : by_user | std::views::chunk(kernels::selection_block)) {
    std::vector<Taste> users;
    for (const auto& rows : block) {
      users.push_back(taste_of(model, model.for_ranking(), rows.front().first));
    }
    const std::vector<List> lists = best_items(model, users, count);
    for (const auto& [user, rows, list] : std::views::zip(users, block, lists)) {
      const auto items = rows | std::views::values | std::ranges::to<std::vector>();
      tally.model.ranking.add(list, items, count);
      tally.baseline.ranking.add(most_popular(model, count, user.seen), items, count);
      ++tally.users;
    }
  }
}

Evaluation conclude(const Tally& tally, const RatingSummary& summary, const Rules& rules) {
  const auto metric = [&](auto of) { return Metric{of(tally.model), of(tally.baseline)}; };
  Evaluation result{.rows = tally.rows, .cold_rows = tally.cold_rows};
  if (rules.measures_errors && tally.rows > 0) {
    const auto rows = static_cast<double>(tally.rows);
    const double unit = error_unit(summary);
    result.errors = {
        .rmse =
            metric([&](const Sums& s) { return unit * std::sqrt(s.squared_error.value() / rows); }),
        .mae = metric([&](const Sums& s) { return unit * s.absolute_error.value() / rows; })};
    if (std::isnan(result.errors->rmse.value)) {
      throw InputError(
          "the test values lie far outside the scale of the training ratings; "
          "choose the column with --value-column");
    }
  }
  if (tally.users > 0) {
    const auto mean = [&](ExactSum RankingSums::* sum) {
      return metric([&](const Sums& s) { return (s.ranking.*sum).value() / double(tally.users); });
    };
    result.ranking = {.users = tally.users,
                      .precision = mean(&RankingSums::precision),
                      .recall = mean(&RankingSums::recall),
                      .ndcg = mean(&RankingSums::ndcg),
                      .map = mean(&RankingSums::average_precision),
                      .coverage = metric([&](const Sums& s) {
                        return static_cast<double>(s.ranking.items_listed()) / summary.items;
                      })};
  }
  return result;
}

Rounds<Evaluation> judge(Peer& peer, const Input<Rating>& test, const Model& model,
                         const Rules& rules) {
  const Sums zeros{.ranking = RankingSums::over(model.summary().items)};
  Tally tally{.model = zeros, .baseline = zeros};
  Array<Relevant> relevant;
  auto outgoing = judge_rows(test, model.stored(), rules, peer.count(), tally);
  for (const auto& letter : co_await peer.exchange(std::move(outgoing))) {
    relevant.insert(relevant.end(), letter.begin(), letter.end());
  }
  std::ranges::sort(relevant);
  relevant.erase(std::ranges::unique(relevant).begin(), relevant.end());
  judge_lists(relevant, model.stored(), rules.count, tally);
  const Tally all = co_await peer.sum(std::move(tally));
  if (all.trained_rows > 0 && peer.index() == 0) {
    peer.publish(event::Notice{fmt::format(
        "the model was trained on the pairs of {} of the {} test rows, which makes errors look "
        "smaller and lists worse, since no list holds a seen item; hold ratings out with "
        "`hibana split`",
        all.trained_rows, all.rows)});
  }
  co_return conclude(all, model.summary(), rules);
}

Evaluation evaluate_rows(const Model& model, const Dataset<Rating>& test,
                         const EvaluateOptions& options, bool has_values) {
  if (options.count == 0) throw InputError("-n is 0; a list needs at least one item");
  const double usual = has_values && model.summary().values == Values::ratings
                           ? model.summary().mean
                           : std::numeric_limits<float>::denorm_min();
  const Rules rules{.count = options.count,
                    .relevant_from = static_cast<float>(options.relevant_from.value_or(usual)),
                    .measures_errors = has_values && model.stored().factors[explicit_part]};
  model.verify();
  Context& context = test.context();
  return resident_loop(context, context.default_partitions(), fn<judge>, test, model, rules)
      .collect()
      .front();
}

auto rows_of(std::shared_ptr<const RatingBatch> batch) {
  const std::size_t rows = batch->values.size();
  return std::views::iota(0UZ, rows) |
         std::views::transform([batch = std::move(batch)](auto row) { return (*batch)[row]; });
}

}  // namespace
}  // namespace detail

Evaluation evaluate(Context& context, const Model& model, const std::string& path,
                    const EvaluateOptions& options) {
  const TablePlan plan = detail::ready_to_read(context, plan_ratings(path, options.columns));
  const bool has_values = plan.has(detail::value_column);
  if (options.relevant_from && !has_values) {
    throw InputError(path + ": has no column of values for --relevant-from to judge");
  }
  const Evaluation result =
      detail::evaluate_rows(model, detail::table_rows(context, plan), options, has_values);
  if (result.rows == 0) throw InputError(path + ": there are no ratings");
  return result;
}

Evaluation evaluate(const Model& model, const Dataset<Rating>& test,
                    const EvaluateOptions& options) {
  return detail::evaluate_rows(model, test, options, true);
}

Evaluation evaluate(const Model& model, const RatingTable& test, const EvaluateOptions& options) {
  const bool has_values = test.value_heading.has_value();
  if (options.relevant_from && !has_values) {
    throw InputError("there is no column of values for --relevant-from to judge");
  }
  const Evaluation result =
      detail::evaluate_rows(model, test.batches.flat_map(fn<detail::rows_of>), options, has_values);
  if (result.rows == 0) throw InputError("there are no ratings");
  return result;
}

}  // namespace hibana::ml
