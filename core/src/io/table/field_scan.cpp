// Finds every field boundary in a block, 64 bytes at a time: compare into bit masks, then turn the
// set bits into offsets. The vector width is chosen at run time.

#include "io/table/field_scan.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/table/field_scan.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hibana::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each of the 64 bytes at `text` that equals `wanted`.
HWY_INLINE std::uint64_t matches(const char* text, char wanted) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const auto pattern = hn::Set(tag, static_cast<std::uint8_t>(wanted));
  std::uint64_t all = 0;
  for (std::size_t i = 0; i < 64; i += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(text) + i);
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Eq(bytes, pattern), reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << i;
  }
  return all;
}

HWY_INLINE std::size_t count(std::uint64_t bits) { return hwy::PopCount(bits); }

FieldScan scan(std::string_view block, char separator, char unwanted, std::uint32_t* ends) {
  // Writing a fixed number of offsets, used or not, spares a branch that cannot be predicted.
  constexpr std::size_t offsets_at_once = 12;
  // With this bit set, counting zeros needs no test for an empty mask.
  constexpr std::uint64_t last_bit = std::uint64_t{1} << 63;
  FieldScan found;
  std::uint64_t irregular = 0;
  std::uint64_t after_stop = 1;
  for (std::uint32_t base = 0; base < block.size(); base += 64) {
    const char* text = block.data() + base;
    const std::size_t left = block.size() - base;
    const std::uint64_t inside = left >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << left) - 1;
    const std::uint64_t feeds = matches(text, '\n') & inside;
    const std::uint64_t returns = matches(text, '\r') & inside;
    std::uint64_t stops = (matches(text, separator) & inside) | feeds | returns;
    irregular |= (matches(text, '"') | matches(text, unwanted)) & inside;
    found.feeds += count(feeds);
    found.returns += count(returns);
    found.empty_fields += count(stops & ((stops << 1) | after_stop));
    after_stop = stops >> 63;

    std::uint32_t* out = ends + found.stops;
    found.stops += count(stops);
    for (; stops != 0; out += offsets_at_once) {
#pragma GCC unroll 12
      for (std::size_t i = 0; i < offsets_at_once; ++i) {
        out[i] = base + 1 + static_cast<std::uint32_t>(std::countr_zero(stops | last_bit));
        stops &= stops - 1;
      }
    }
  }
  found.irregular = irregular != 0;
  return found;
}

}  // namespace hibana::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana {

HWY_EXPORT(scan);

FieldScan scan_fields(std::string_view block, char separator, char unwanted, std::uint32_t* ends) {
  return HWY_DYNAMIC_DISPATCH(scan)(block, separator, unwanted, ends);
}

}  // namespace hibana
#endif
