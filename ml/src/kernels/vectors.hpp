// The vectors of floats that kernels work in. Highway compiles a kernel's file once for each
// instruction set, so this guard, like that of every header built on it, opens again for each.
#if defined(HIBANA_ML_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef HIBANA_ML_VECTORS
#undef HIBANA_ML_VECTORS
#else
#define HIBANA_ML_VECTORS
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);
using Vector = hn::Vec<decltype(tag)>;

}  // namespace hibana::ml::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
