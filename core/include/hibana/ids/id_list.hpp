#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "hibana/array.hpp"
#include "hibana/ids/id.hpp"

namespace hibana {

/// Many ids in two allocations: 8 bytes for a number, and 12 plus its length for text.
/// Adding to the list invalidates the views that it gave out.
struct IdList {
  /// Twice the number, or one more than twice the offset of the id in `text`.
  Array<std::int64_t> entries;
  /// For each id that is no number, a 32-bit length and then its bytes.
  Array<char> text;

  [[nodiscard]] std::size_t size() const { return entries.size(); }
  [[nodiscard]] bool empty() const { return entries.empty(); }

  [[nodiscard]] IdView operator[](std::size_t index) const {
    const std::int64_t entry = entries[index];
    if ((entry & 1) == 0) {
      return IdView::of_number(entry >> 1);
    }
    const char* start = text.data() + (entry >> 1);
    std::uint32_t length = 0;
    std::memcpy(&length, start, sizeof length);
    return IdView::of_text({start + sizeof length, length});
  }

  /// `id` must not point into this list.
  void push_back(IdView id) {
    if (id.is_number()) {
      entries.push_back(id.number() * 2);
    } else {
      push_back_text(id.text());
    }
  }

  /// The position of `id`, in a list that is in natural order.
  [[nodiscard]] std::optional<std::size_t> find_sorted(IdView id) const;

  /// The positions of the ids, arranged so that the ids ascend in natural order.
  [[nodiscard]] Array<std::uint32_t> natural_order() const;

 private:
  void push_back_text(std::string_view id);
};

}  // namespace hibana
