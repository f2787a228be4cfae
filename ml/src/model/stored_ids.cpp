#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <ranges>

#include "model/spelling.hpp"
#include "model/stored_model.hpp"

namespace hibana::ml::detail {

struct StoredIds::Index {
  struct Hash {
    using is_avalanching = void;
    std::size_t operator()(IdView id) const { return id.hash(); }
  };
  boost::unordered_flat_map<IdView, std::uint32_t, Hash> rows;
};

std::optional<std::uint32_t> StoredIds::find(IdView id) const {
  const auto rows = std::views::iota(std::uint32_t{0}, size());
  return find_in_any_spelling(id, [&](IdView spelled) -> std::optional<std::uint32_t> {
    const auto found =
        std::ranges::partition_point(rows, [&](auto row) { return (*this)[row] < spelled; });
    if (found == rows.end() || (*this)[*found] != spelled) return std::nullopt;
    return *found;
  });
}

std::optional<std::uint32_t> StoredIds::find_of_many(IdView id) const {
  const auto build = [this] {
    const auto made = std::make_shared<Index>();
    made->rows.reserve(size());
    for (std::uint32_t row = 0; row < size(); ++row) made->rows.emplace((*this)[row], row);
    return made;
  };
  const auto& rows = index.get(build)->rows;
  return find_in_any_spelling(id, [&](IdView spelled) {
    const auto found = rows.find(spelled);
    return found == rows.end() ? std::nullopt : std::optional(found->second);
  });
}

}  // namespace hibana::ml::detail
