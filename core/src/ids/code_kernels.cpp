// These are plain loops. Compiling them for each target lets the compiler use unsigned vector
// comparisons and the processor's own bit count, which baseline x86-64 lacks.

#include "ids/code_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ids/code_kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hibana::HWY_NAMESPACE {

CodeExtent widened(CodeExtent extent, std::span<const std::uint32_t> codes) {
  for (const std::uint32_t code : codes) {
    extent.lowest = HWY_MIN(extent.lowest, code);
    extent.highest = HWY_MAX(extent.highest, code);
  }
  return extent;
}

HWY_INLINE void set_bit(std::uint32_t* bits, std::uint32_t index) {
  bits[index / 32] |= 1U << (index % 32);
}

void mark(std::span<const std::uint32_t> codes, std::uint32_t lowest, std::uint32_t* bits) {
  // In a sorted column each write waits for the one before, so several stretches advance together.
  constexpr std::size_t stretches = 5;
  const std::size_t length = codes.size() / stretches;
  for (std::size_t i = 0; i < length; ++i) {
    for (std::size_t s = 0; s < stretches; ++s) set_bit(bits, codes[(s * length) + i] - lowest);
  }
  for (const std::uint32_t code : codes.subspan(stretches * length)) set_bit(bits, code - lowest);
}

void rank(std::span<std::uint32_t> codes, std::uint32_t lowest, const PresenceWord* words) {
  for (std::uint32_t& code : codes) {
    const std::uint32_t index = code - lowest;
    const PresenceWord word = words[index / 32];
    const std::uint32_t below = word.bits & ((1U << (index % 32)) - 1);
    code = word.before + static_cast<std::uint32_t>(hwy::PopCount(below));
  }
}

}  // namespace hibana::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana {

HWY_EXPORT(widened);
HWY_EXPORT(mark);
HWY_EXPORT(rank);

void extend(CodeExtent& extent, std::span<const std::uint32_t> codes) {
  extent = HWY_DYNAMIC_DISPATCH(widened)(extent, codes);
}

void mark_present(std::span<const std::uint32_t> codes, std::uint32_t lowest, std::uint32_t* bits) {
  HWY_DYNAMIC_DISPATCH(mark)(codes, lowest, bits);
}

void rank_present(std::span<std::uint32_t> codes, std::uint32_t lowest, const PresenceWord* words) {
  HWY_DYNAMIC_DISPATCH(rank)(codes, lowest, words);
}

}  // namespace hibana
#endif
