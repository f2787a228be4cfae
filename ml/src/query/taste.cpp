#include "query/taste.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "als/equations.hpp"
#include "als/exact_row.hpp"
#include "hibana/array.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/text_source.hpp"
#include "ratings/table.hpp"

namespace hibana::ml::detail {
namespace {

/// One user's A x = b, as in als/equations.hpp. An item's stored row starts with its y.
struct Equations {
  std::size_t size = 0;
  std::size_t bounded = 0;
  std::vector<float> targets;
  std::vector<double> a;
  std::vector<double> b;

  Equations(const StoredModel& model, const StoredFactors& factors, const Past& past) {
    const Fit& fit = factors.fit;
    const std::size_t count = past.items.size();
    const bool implicit = fit.method == Method::implicit_als;
    size = fit.rank + (implicit ? 0 : 1);
    bounded = fit.nonnegative ? fit.rank : 0;
    a = implicit ? factors.items.gram() : std::vector<double>(size * size);
    b.resize(size);
    targets.resize(count);
    std::vector<float> weights(count, 1);
    if (implicit) weigh_values(fit, model.summary, past.values, weights.data(), targets.data());

    const kernels::Rows items = factors.items.all();
    const std::size_t width = items.width;
    Array<float> weighted(count * width);
    // Copied by a loop of their own, the scattered rows are fetched many at a time.
    for (std::size_t j = 0; j < count; ++j) {
      std::copy_n(items[past.items[j]], width, &weighted[j * width]);
    }
    for (std::size_t j = 0; j < count; ++j) {
      const std::span y(&weighted[j * width], width);
      if (!implicit) targets[j] = past.values[j] - factors.offset - y[size];
      const double target = targets[j];
      for (std::size_t k = 0; k < size; ++k) b[k] += target * y[k];
      const float root = std::sqrt(weights[j]);
      for (float& entry : y) entry *= root;
    }
    add_gram({weighted.data(), count, width, width}, size, a);

    const auto penalties = implicit ? std::vector<double>(size, row_lambda(fit, count))
                                    : user_penalties(fit, model.summary, count);
    constexpr double rounding = 1e-6;  // Of the products, which must not make A indefinite.
    for (std::size_t k = 0; k < size; ++k) {
      a[k * (size + 1)] += penalties[k] + (rounding * a[k * (size + 1)]);
    }
  }

  [[nodiscard]] std::vector<double> solve() const { return solve_exactly(a, b, bounded); }
};

float merge_values(std::span<const std::pair<std::uint32_t, float>> repeats, Duplicates rule) {
  if (rule == Duplicates::last) return repeats.back().second;
  const double sum = std::ranges::fold_left(repeats | std::views::values, 0.0, std::plus{});
  return static_cast<float>(rule == Duplicates::sum ? sum : sum / double(repeats.size()));
}

/// A time in the place of a rating, say, would swamp all else that the user has rated.
void check_in_scale(const RatingSummary& summary, const Rating& row) {
  check_value(row);
  const double reach = 10 * std::max({std::abs(summary.lowest), std::abs(summary.highest), 1.0});
  if (summary.values == Values::counts || std::abs(row.value) <= reach) return;
  throw InputError(fmt::format(
      "the rating {} of user {} and item {} is far outside the model's scale, {:g} to {:g}",
      row.value, excerpt(row.user.str()), excerpt(row.item.str()), summary.lowest,
      summary.highest));
}

/// The known items of a history, with their values, by row and then in the history's order.
std::vector<std::pair<std::uint32_t, float>> known_items(const StoredModel& model,
                                                         const History& history) {
  const RatingSummary& summary = model.summary;
  const auto usual = static_cast<float>(summary.values == Values::ratings ? summary.highest : 1);
  std::vector<std::pair<std::uint32_t, float>> known;
  for (const auto& [item, value] : history.items) {
    if (value) check_in_scale(summary, {history.user, item, *value});
    if (const auto row = model.items.find_of_many(item.view())) {
      known.emplace_back(*row, value.value_or(usual));
    }
  }
  std::ranges::stable_sort(known, {}, &std::pair<std::uint32_t, float>::first);
  return known;
}

Past past_with(const StoredModel& model, const Id& id,
               std::span<const std::pair<std::uint32_t, float>> known) {
  std::vector<std::pair<std::uint32_t, float>> fresh;
  const auto same_item = [](const auto& a, const auto& b) { return a.first == b.first; };
  for (const auto repeats : known | std::views::chunk_by(same_item)) {
    fresh.emplace_back(repeats.front().first, merge_values(repeats, model.summary.duplicates));
  }
  std::vector<std::pair<std::uint32_t, float>> trained;
  if (const auto user = model.users.find(id.view())) {
    if (!model.seen_values) {
      throw InputError(model.name +
                       ": a model of version 1 does not hold the values that the user " +
                       excerpt(id.str()) + " gave, which this needs; train it again");
    }
    const auto seen = model.seen[*user];
    if (!seen.empty() && std::ranges::max(seen) >= model.summary.items) {
      throw_damaged(model.seen.elements.file->path(), "it names an item that the model lacks");
    }
    trained.append_range(std::views::zip(seen, (*model.seen_values)[*user]));
  }
  std::vector<std::pair<std::uint32_t, float>> all;
  const auto by_item = [](const auto& a, const auto& b) { return a.first < b.first; };
  std::ranges::merge(trained, fresh, std::back_inserter(all), by_item);
  // A trained mean has lost its count, so it gives way as a last value does.
  const Duplicates rule =
      model.summary.duplicates == Duplicates::sum ? Duplicates::sum : Duplicates::last;
  Past past;
  for (const auto repeats : all | std::views::chunk_by(same_item)) {
    past.items.push_back(repeats.front().first);
    past.values.push_back(merge_values(repeats, rule));
  }
  return past;
}

/// Implicit ALS shrinks the factors of a user who liked nothing to rounding noise, which is no
/// order to list items in. An explicit row holds a 1, so it always stays.
Taste without_noise(Taste taste) {
  if (std::ranges::all_of(taste.factors,
                          [](float entry) { return std::abs(entry) < rounding_noise; })) {
    taste.factors.clear();
  }
  return taste;
}

}  // namespace

Taste taste_of(const StoredModel& model, const StoredFactors& factors, std::uint32_t user) {
  const std::span row(factors.users[user], factors.users.width);
  return without_noise({{std::from_range, row}, {std::from_range, model.seen[user]}});
}

Taste taste_of(const StoredModel& model, const StoredFactors& factors, const Id& user) {
  const auto row = model.users.find(user.view());
  return row ? taste_of(model, factors, *row) : Taste{};
}

Taste taste_of(const StoredModel& model, const StoredFactors& factors, const History& history) {
  const auto known = known_items(model, history);
  if (known.empty()) return taste_of(model, factors, history.user);
  Past past = past_with(model, history.user, known);
  const std::vector<double> x = Equations(model, factors, past).solve();
  Taste taste{.factors = {x.begin(), x.end()}, .seen = std::move(past.items)};
  if (!std::ranges::all_of(taste.factors, [](float entry) { return std::abs(entry) < 1e15F; })) {
    throw InputError("the history of the user " + excerpt(history.user.str()) +
                     " has values far outside the scale of the training ratings");
  }
  if (factors.fit.method == Method::explicit_als) taste.factors.push_back(1);
  taste.factors.resize(factors.users.width);
  return without_noise(std::move(taste));
}

Past past_of(const StoredModel& model, const History& history) {
  return past_with(model, history.user, known_items(model, history));
}

std::vector<double> contributions(const StoredModel& model, const StoredFactors& factors,
                                  const Past& past, std::uint32_t item) {
  Equations equations(model, factors, past);
  const std::size_t size = equations.size;
  std::vector<double> y(factors.items[item], factors.items[item] + size);
  if (equations.bounded > 0) {
    // A factor that its bound holds at zero drops out of the equations.
    const std::vector<double> x = equations.solve();
    for (std::size_t k = 0; k < equations.bounded; ++k) {
      if (x[k] > 0) continue;
      for (std::size_t i = 0; i < size; ++i) {
        equations.a[(k * size) + i] = equations.a[(i * size) + k] = i == k ? 1 : 0;
      }
      y[k] = 0;
    }
  }
  const std::vector<double> pull = solve_exactly(equations.a, y);
  std::vector<double> terms;
  for (const auto [rated, target] : std::views::zip(past.items, equations.targets)) {
    const double likeness = std::inner_product(pull.begin(), pull.end(), factors.items[rated], 0.0);
    terms.push_back((target * likeness) + 0.0);  // -0 is 0.
  }
  return terms;
}

}  // namespace hibana::ml::detail
