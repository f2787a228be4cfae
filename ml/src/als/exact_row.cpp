// Block principal pivoting (Júdice and Pires, 1994). Guess which entries lie on their bound, solve
// for the others, and swap all that break the conditions of a minimum. Where that stops helping,
// swap only the last of them, which is sure to end.

#include "als/exact_row.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

namespace hibana::ml::detail {

std::vector<double> solve_exactly(std::span<const double> a, std::span<const double> b,
                                  std::size_t bounded) {
  const auto size = std::ssize(b);
  const Eigen::Map<const Eigen::MatrixXd> matrix(a.data(), size, size);
  const Eigen::Map<const Eigen::VectorXd> right(b.data(), size);
  const double rounding = 1e-12 * right.cwiseAbs().sum();

  std::vector<double> x(size);
  std::vector<Eigen::Index> free;
  for (Eigen::Index k = 0; k < size; ++k) free.push_back(k);
  std::size_t fewest = bounded + 1;
  int chances = 0;
  for (Eigen::Index round = 0; round < 100 + (10 * size); ++round) {
    Eigen::Map<Eigen::VectorXd> solution(x.data(), size);
    const Eigen::VectorXd part =
        Eigen::MatrixXd(matrix(free, free)).ldlt().solve(Eigen::VectorXd(right(free)));
    solution.setZero();
    solution(free) = part;

    std::vector<Eigen::Index> wrong;
    for (Eigen::Index k = 0; k < static_cast<Eigen::Index>(bounded); ++k) {
      const bool held = !std::ranges::binary_search(free, k);
      if (held ? matrix.col(k).dot(solution) < right[k] - rounding : x[k] < 0) wrong.push_back(k);
    }
    if (wrong.empty()) break;
    chances = wrong.size() < fewest ? 3 : chances - 1;
    fewest = std::min(fewest, wrong.size());
    if (chances < 0) wrong.erase(wrong.begin(), wrong.end() - 1);
    std::vector<Eigen::Index> swapped;
    std::ranges::set_symmetric_difference(free, wrong, std::back_inserter(swapped));
    free = std::move(swapped);
  }
  for (double& entry : std::span(x).first(bounded)) entry = std::max(entry, 0.0);
  return x;
}

}  // namespace hibana::ml::detail
