#include "formats/cost_column.hpp"

#include <algorithm>
#include <concepts>
#include <limits>

namespace hibana::graph {
namespace {

constexpr std::int64_t largest_narrow = std::numeric_limits<std::uint32_t>::max();

/// Multiplies by 10^`places`, and says whether the result fits.
bool shift_left(std::int64_t& value, std::int32_t places) {
  return places < std::ssize(powers_of_ten) &&
         !__builtin_mul_overflow(value, powers_of_ten[static_cast<std::size_t>(places)], &value);
}

CostRange range_of(const Decimal& cost) {
  const Decimal value = cost.trimmed();
  return {!value.rounded && value.scale >= 0 && value.scale < std::ssize(powers_of_ten),
          value.scale, value.mantissa};
}

template <class Cost>
Cost cost_as(const Decimal& cost, std::int32_t scale) {
  if constexpr (std::floating_point<Cost>) {
    return cost.to_double();
  } else {
    const Decimal value = cost.scale > scale ? cost.trimmed() : cost;
    return static_cast<Cost>(value.mantissa *
                             powers_of_ten[static_cast<std::size_t>(scale - value.scale)]);
  }
}

}  // namespace

void CostRange::operator+=(const CostRange& other) {
  const std::int32_t common = std::max(scale, other.scale);
  std::int64_t theirs = other.largest;
  exact = exact && other.exact && shift_left(largest, common - scale) &&
          shift_left(theirs, common - other.scale);
  scale = common;
  largest = std::max(largest, theirs);
}

void CostColumn::append(std::span<const Decimal> costs) {
  if (append_alike(costs)) return;
  CostRange range = range_;
  for (const Decimal& cost : costs) range += range_of(cost);
  if (!range.exact) {
    append_as<double>(costs, range);
  } else if (range.largest > largest_narrow) {
    append_as<std::int64_t>(costs, range);
  } else {
    append_as<std::uint32_t>(costs, range);
  }
}

/// The usual case in one pass: small costs, all with as many places as the column has already.
bool CostColumn::append_alike(std::span<const Decimal> costs) {
  auto* narrow = std::get_if<Array<std::uint32_t>>(&costs_);
  if (narrow == nullptr) return false;
  const std::size_t before = narrow->size();
  narrow->resize(before + costs.size());
  std::uint32_t* out = narrow->data() + before;
  const std::int32_t scale = range_.scale;
  std::int64_t largest = range_.largest;
  std::int32_t other_scales = 0;
  for (const Decimal& cost : costs) {
    *out++ = static_cast<std::uint32_t>(cost.mantissa);
    largest = std::max(largest, cost.mantissa);
    other_scales |= cost.scale ^ scale;
  }
  const bool alike = other_scales == 0 && largest <= largest_narrow;
  if (alike) range_.largest = largest;
  if (!alike) narrow->resize(before);
  return alike;
}

template <class Cost>
void CostColumn::append_as(std::span<const Decimal> costs, const CostRange& range) {
  convert<Cost>(range.scale);
  range_ = range;
  auto& column = std::get<Array<Cost>>(costs_);
  const std::size_t before = column.size();
  column.resize(before + costs.size());
  std::ranges::transform(costs, column.data() + before, [scale = range.scale](const Decimal& cost) {
    return cost_as<Cost>(cost, scale);
  });
}

template <class Cost>
void CostColumn::convert(std::int32_t scale) {
  if (std::holds_alternative<Array<Cost>>(costs_) &&
      (std::floating_point<Cost> || scale == range_.scale)) {
    return;
  }
  Array<Cost> converted;
  std::visit(
      [&](const auto& held) {
        converted.reserve(held.capacity());
        for (const auto cost : held) {
          const Decimal value{.mantissa = static_cast<std::int64_t>(cost), .scale = range_.scale};
          converted.push_back(cost_as<Cost>(value, scale));
        }
      },
      costs_);
  costs_ = std::move(converted);
}

template void CostColumn::convert<std::uint32_t>(std::int32_t);
template void CostColumn::convert<std::int64_t>(std::int32_t);
template void CostColumn::convert<double>(std::int32_t);

}  // namespace hibana::graph
