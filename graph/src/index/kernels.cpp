#include "index/kernels.hpp"

#include <algorithm>
#include <array>

// A sweep keeps an array of vectors, which needs their length to be known.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hibana::graph::cch::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class W>
void relax_any(W* into, const W* from, W offset, std::size_t count) {
  constexpr hn::ScalableTag<W> tag;
  constexpr std::size_t step = hn::MaxLanes(tag);
  std::size_t at = 0;
  for (; at + step <= count; at += step) {
    const auto offered = hn::Add(hn::LoadU(tag, from + at), hn::Set(tag, offset));
    hn::StoreU(hn::Min(hn::LoadU(tag, into + at), offered), tag, into + at);
  }
  for (; at < count; ++at) into[at] = std::min<W>(into[at], from[at] + offset);
}

template <class W>
void sweep_any(const Sweep<W> sweep) {
  constexpr hn::ScalableTag<W> tag;
  constexpr std::size_t step = hn::MaxLanes(tag);
  constexpr std::size_t lanes = sweep_lanes<W>;
  const auto none = hn::Set(tag, no_weight<W>);
  std::uint32_t arc = 0;
  W* result = sweep.results;
  for (const Stop stop : sweep.stops) {
    std::array<hn::Vec<decltype(tag)>, lanes / step> best;
    for (std::size_t at = 0; at < lanes; at += step) {
      const auto below = hn::Sub(hn::LoadU(tag, sweep.sources + at), hn::Set(tag, stop.node));
      const auto climb = hn::LoadU(tag, sweep.climbs + (stop.depth * lanes) + at);
      best[at / step] = hn::IfThenElse(hn::Lt(below, hn::Set(tag, stop.size)), climb, none);
    }
    for (; arc < stop.end; ++arc) {
      const W* above = sweep.rows + (sweep.depths[arc] * lanes);
      const auto weight = hn::Set(tag, sweep.weights[arc]);
      for (std::size_t at = 0; at < lanes; at += step) {
        best[at / step] = hn::Min(best[at / step], hn::Add(hn::LoadU(tag, above + at), weight));
      }
    }
    W* row = sweep.rows + (stop.depth * lanes);
    for (std::size_t at = 0; at < lanes; at += step) hn::StoreU(best[at / step], tag, row + at);
    if (stop.is_target == 0) continue;
    for (std::size_t lane = 0; lane < sweep.used; ++lane) result[lane * sweep.targets] = row[lane];
    ++result;
  }
}

}  // namespace

void relax32(std::uint32_t* into, const std::uint32_t* from, std::uint32_t add, std::size_t count) {
  relax_any(into, from, add, count);
}
void relax64(std::uint64_t* into, const std::uint64_t* from, std::uint64_t add, std::size_t count) {
  relax_any(into, from, add, count);
}
void sweep32(const Sweep<std::uint32_t>& sweep) { sweep_any(sweep); }
void sweep64(const Sweep<std::uint64_t>& sweep) { sweep_any(sweep); }

}  // namespace hibana::graph::cch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana::graph::cch {

HWY_EXPORT(relax32);
HWY_EXPORT(relax64);
HWY_EXPORT(sweep32);
HWY_EXPORT(sweep64);

void relax(std::uint32_t* into, const std::uint32_t* from, std::uint32_t offset,
           std::size_t count) {
  HWY_DYNAMIC_DISPATCH(relax32)(into, from, offset, count);
}

void relax(std::uint64_t* into, const std::uint64_t* from, std::uint64_t offset,
           std::size_t count) {
  HWY_DYNAMIC_DISPATCH(relax64)(into, from, offset, count);
}

void run_sweep(const Sweep<std::uint32_t>& sweep) { HWY_DYNAMIC_DISPATCH(sweep32)(sweep); }
void run_sweep(const Sweep<std::uint64_t>& sweep) { HWY_DYNAMIC_DISPATCH(sweep64)(sweep); }

}  // namespace hibana::graph::cch
#endif
