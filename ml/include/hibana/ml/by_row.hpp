#pragma once

// A model's answers as arrays, for callers that hold columns. Users and items are given and
// returned by their rows in the model, so that no id is spelled out for each answer.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "hibana/ml/model.hpp"

namespace hibana {
class Context;
}

namespace hibana::ml {

/// Stands for an id that the model does not know. So does any other row past the last.
inline constexpr std::uint32_t unknown_row = std::numeric_limits<std::uint32_t>::max();

enum class Axis : std::uint8_t { users, items };

/// Finds the rows of about `expected` ids, through an index if that many pay for building it.
class RowFinder {
 public:
  RowFinder(const Model& model, Axis axis, std::size_t expected);

  [[nodiscard]] std::uint32_t operator()(IdView id) const;

 private:
  const detail::StoredModel* model_;
  Axis axis_;
  bool indexed_;
};

/// `Model::predict` for each pair.
[[nodiscard]] std::vector<float> predict_rows(const Model& model,
                                              std::span<const std::uint32_t> users,
                                              std::span<const std::uint32_t> items);

/// The same with no fallback and no bounds: an unknown side gives NaN, and a rating may lie
/// outside the training scale.
[[nodiscard]] std::vector<float> score_rows(const Model& model,
                                            std::span<const std::uint32_t> users,
                                            std::span<const std::uint32_t> items);

enum class ListKind : std::uint8_t {
  recommend,  ///< As `Model::recommend`. Only this kind takes an `unknown_row`.
  similar,    ///< As `Model::similar`.
  audience,   ///< As `Model::audience`.
  top_items,  ///< A user's items by score alone, seen or not.
  top_users,  ///< An item's users by score alone.
};

/// Lists end to end, each with its best entry first.
struct RankedLists {
  // For each list.
  std::vector<std::uint32_t> lengths;
  std::vector<Basis> bases;
  // For each entry.
  std::vector<std::uint32_t> rows;
  std::vector<float> scores;
};

/// A list for each of `rows`, on the calling thread. Lists of users ignore the filter.
[[nodiscard]] RankedLists rank(const Model& model, ListKind kind,
                               std::span<const std::uint32_t> rows, std::size_t count,
                               const ItemFilter& filter = {});
[[nodiscard]] RankedLists rank(const Model& model, std::span<const History> histories,
                               std::size_t count, const ItemFilter& filter = {});

/// The same across the executors.
[[nodiscard]] RankedLists rank(Context& context, const Model& model, ListKind kind,
                               std::vector<std::uint32_t> rows, std::size_t count,
                               const ItemFilter& filter = {});
[[nodiscard]] RankedLists rank(Context& context, const Model& model, std::vector<History> histories,
                               std::size_t count, const ItemFilter& filter = {});

}  // namespace hibana::ml
