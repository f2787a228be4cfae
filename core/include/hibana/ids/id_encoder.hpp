#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "hibana/ids/id.hpp"
#include "hibana/ids/id_list.hpp"

namespace hibana {

/// Gives the ids that one partition meets provisional 32-bit codes, which `number_ids` later turns
/// into ranks. A canonical number below `first_interned` is its own code and is never stored.
class IdEncoder {
 public:
  static constexpr std::uint32_t first_interned = 1U << 31;

  IdEncoder();
  IdEncoder(IdEncoder&&) noexcept;
  IdEncoder& operator=(IdEncoder&&) noexcept;
  IdEncoder(const IdEncoder&) = delete;
  IdEncoder& operator=(const IdEncoder&) = delete;
  ~IdEncoder();

  [[nodiscard]] std::uint32_t encode(IdView id) {
    if (id.is_number() && id.number() >= 0 && id.number() < std::int64_t{first_interned}) {
      return static_cast<std::uint32_t>(id.number());
    }
    return intern(id);
  }

  [[nodiscard]] std::uint32_t encode(const Id& id) { return encode(id.view()); }

  template <std::convertible_to<std::string_view> Text>
  [[nodiscard]] std::uint32_t encode(const Text& text) {
    return encode(IdView(std::string_view(text)));
  }

  template <std::integral Integer>
  [[nodiscard]] std::uint32_t encode(Integer number) {
    if (std::cmp_less_equal(number, IdView::largest_number) &&
        std::cmp_greater_equal(number, -IdView::largest_number)) {
      return encode(IdView::of_number(static_cast<std::int64_t>(number)));
    }
    return encode(Id(number));
  }

  /// The id behind a code. The view lasts until the next id is encoded.
  [[nodiscard]] IdView decode(std::uint32_t code) const {
    return code < first_interned ? IdView::of_number(code) : interned_[code - first_interned];
  }

  /// Stores `id` even if it is a small number. Its code is `first_interned` plus its position.
  [[nodiscard]] std::uint32_t intern(IdView id);

  [[nodiscard]] const IdList& interned() const { return interned_; }
  /// Gives up the stored ids and starts afresh.
  [[nodiscard]] IdList take_interned();

 private:
  struct Index;

  IdList interned_;
  std::unique_ptr<Index> index_;
};

}  // namespace hibana
