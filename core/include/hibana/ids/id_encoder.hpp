#pragma once

#include <array>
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

  /// Encodes many ids, several times as fast as one by one once they outgrow the processor's cache.
  /// Each id's text, and the place for its code, must last until `finish` has returned.
  class Batch {
   public:
    explicit Batch(IdEncoder& encoder) : encoder_(encoder) {}

    void encode(IdView id, std::uint32_t& code) {
      if (!is_own_code(id)) return intern(id, code);
      code = static_cast<std::uint32_t>(id.number());
    }

    void intern(IdView id, std::uint32_t& code) {
      ids_[size_] = id;
      codes_[size_] = &code;
      if (++size_ == capacity) finish();
    }

    void finish();

   private:
    static constexpr std::size_t capacity = 64;

    IdEncoder& encoder_;
    std::size_t size_ = 0;
    std::array<IdView, capacity> ids_;
    std::array<std::uint32_t*, capacity> codes_{};
  };

  [[nodiscard]] std::uint32_t encode(IdView id) {
    return is_own_code(id) ? static_cast<std::uint32_t>(id.number()) : intern(id);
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
  class Index;

  static bool is_own_code(IdView id) {
    return id.is_number() && id.number() >= 0 && id.number() < std::int64_t{first_interned};
  }

  IdList interned_;
  std::unique_ptr<Index> index_;
};

}  // namespace hibana
