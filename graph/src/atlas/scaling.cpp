#include "atlas/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace hibana::graph {
namespace {

constexpr auto most_places = static_cast<std::int32_t>(powers_of_ten.size() - 1);

/// `value` times 10^`scale`, with halves rounded away from zero, if that fits.
std::optional<Cost> at_scale(const Decimal& value, std::int32_t scale) {
  const std::int32_t shift = scale - value.scale;
  if (shift == 0 || value.mantissa == 0) return value.mantissa;
  if (shift < -most_places) return 0;
  if (shift > most_places) return std::nullopt;
  const std::int64_t power = powers_of_ten[static_cast<std::size_t>(std::abs(shift))];
  if (shift < 0) return (value.mantissa / power) + (2 * (value.mantissa % power) / power);
  Cost cost = 0;
  return __builtin_mul_overflow(value.mantissa, power, &cost) ? std::nullopt : std::optional(cost);
}

bool fits(std::span<const Decimal> costs, ScaledCosts& scaled) {
  Cost room = cost_bound;
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const auto cost = at_scale(costs[i], scaled.scale);
    if (!cost || *cost >= room || *cost <= -room) return false;
    room -= std::abs(*cost);
    scaled.costs[i] = *cost;
  }
  return true;
}

}  // namespace

ScaledCosts scale_costs(std::span<const Decimal> costs) {
  ScaledCosts scaled{.costs = Array<Cost>(costs.size())};
  for (const Decimal& cost : costs) {
    scaled.scale = std::max(scaled.scale, cost.trimmed().scale);
    scaled.exact &= !cost.rounded;
  }
  for (; !fits(costs, scaled); --scaled.scale) scaled.exact = false;
  return scaled;
}

Array<Cost> adopt_costs(ScaledCosts scaled, Atlas& atlas, Notices& notices) {
  atlas.scale = scaled.scale;
  atlas.has_negative_costs = std::ranges::any_of(scaled.costs, [](Cost cost) { return cost < 0; });
  if (!scaled.exact) {
    notices.push_back(atlas.source +
                      ": the costs have too many digits to add up exactly, so each " +
                      "is rounded to a multiple of " + atlas.decimal(1).str());
  }
  return std::move(scaled.costs);
}

Cost Atlas::cost_at_most(const Decimal& limit) const {
  constexpr Cost farthest = 4 * cost_bound;
  const auto nearest = at_scale(limit, scale);
  if (!nearest) return limit.mantissa < 0 ? -farthest : farthest;
  const bool above =
      at_scale(decimal(*nearest), limit.scale).value_or(*nearest > 0 ? unreachable : -unreachable) >
      limit.mantissa;
  return std::clamp(*nearest - (above ? 1 : 0), -farthest, farthest);
}

}  // namespace hibana::graph
