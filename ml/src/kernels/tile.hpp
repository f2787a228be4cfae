// The register tile of outer products that every dense product is built from.
#if defined(HIBANA_ML_TILE) == defined(HWY_TARGET_TOGGLE)
#ifdef HIBANA_ML_TILE
#undef HIBANA_ML_TILE
#else
#define HIBANA_ML_TILE
#endif

#include <array>
#include <cstddef>

#include "kernels/rows.hpp"
#include "kernels/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {

// Rows in a tile of two vectors: as many as the registers hold.
constexpr std::size_t height = lanes == line ? 8 : 4;

// tile[i][j] = sum over k of left[i][k * step] * (vector j of right[k])
template <std::size_t Vectors>
HWY_INLINE auto product_tile(const std::array<const float*, height>& left, std::size_t step,
                             Rows right) {
  std::array<std::array<Vector, Vectors>, height> tile;
  for (auto& row : tile) {
    for (Vector& sum : row) sum = hn::Zero(tag);
  }
  for (std::size_t k = 0; k < right.count; ++k) {
    for (std::size_t i = 0; i < height; ++i) {
      const Vector scale = hn::Set(tag, left[i][k * step]);
      for (std::size_t j = 0; j < Vectors; ++j) {
        tile[i][j] = hn::MulAdd(scale, hn::Load(tag, right[k] + (j * lanes)), tile[i][j]);
      }
    }
  }
  return tile;
}

}  // namespace hibana::ml::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
