#pragma once

// Included before Highway by every kernel. The kernels keep arrays of vectors, which instruction
// sets of unknown vector length cannot do; those processors run the NEON or portable build.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_SSE4)
