#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace hibana::ml::detail {

/// The x that minimises x'Ax - 2b'x, with none of its first `bounded` entries below zero. With no
/// bounds, that solves A x = b. `a` is symmetric and positive definite, whole, and row after row.
///
/// A fit that is `nonnegative` bounds `rank` entries, and so leaves a bias free.
[[nodiscard]] std::vector<double> solve_exactly(std::span<const double> a,
                                                std::span<const double> b, std::size_t bounded = 0);

}  // namespace hibana::ml::detail
