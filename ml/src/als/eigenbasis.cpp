#include "als/eigenbasis.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace hibana::ml::detail {

Eigenbasis eigenbasis(std::span<const double> triangle, std::size_t rank, std::size_t width) {
  const auto size = static_cast<Eigen::Index>(rank);
  Eigen::MatrixXd lower = Eigen::MatrixXd::Zero(size, size);
  auto next = triangle.begin();
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = i; j < size; ++j) lower(j, i) = *next++;
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(lower);

  Eigenbasis basis{.vectors = Array<float>(width * width, 0.0F),
                   .values = std::vector<float>(width)};
  for (Eigen::Index k = 0; k < size; ++k) {
    const Eigen::Index source = size - 1 - k;  // Eigen's ascend.
    basis.values[k] = static_cast<float>(std::max(0.0, solver.eigenvalues()[source]));
    for (Eigen::Index i = 0; i < size; ++i) {
      basis.vectors[(i * width) + k] = static_cast<float>(solver.eigenvectors()(i, source));
    }
  }
  return basis;
}

}  // namespace hibana::ml::detail
