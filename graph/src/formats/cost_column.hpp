#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "hibana/array.hpp"
#include "hibana/io/decimal.hpp"

namespace hibana::graph {

/// What it takes to hold some costs exactly. Adding these up in any order gives the same need.
struct CostRange {
  /// False if no 64-bit integers will do; the other members then mean nothing.
  bool exact = true;
  /// The most digits that any cost has after the point.
  std::int32_t scale = 0;
  /// The greatest cost, times 10^`scale`.
  std::int64_t largest = 0;

  void operator+=(const CostRange& other);
};

/// Costs that are not negative, held in the narrowest type that is exact so far.
class CostColumn {
 public:
  explicit CostColumn(std::size_t capacity) { std::get<0>(costs_).reserve(capacity); }

  void append(std::span<const Decimal> costs);

  [[nodiscard]] const CostRange& range() const { return range_; }

  /// Gives up the costs as a type that holds them: integers times 10^`scale`, or plain doubles.
  template <class Cost>
  [[nodiscard]] Array<Cost> take(std::int32_t scale) {
    convert<Cost>(scale);
    return std::move(std::get<Array<Cost>>(costs_));
  }

 private:
  bool append_alike(std::span<const Decimal> costs);
  template <class Cost>
  void convert(std::int32_t scale);
  template <class Cost>
  void append_as(std::span<const Decimal> costs, const CostRange& range);

  CostRange range_;
  std::variant<Array<std::uint32_t>, Array<std::int64_t>, Array<double>> costs_;
};

}  // namespace hibana::graph
