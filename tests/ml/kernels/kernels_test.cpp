#include <gtest/gtest.h>
#include <hwy/highway.h>
#include <rapidcheck/gtest.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <random>

#include "als/exact_row.hpp"
#include "hibana/array.hpp"
#include "kernels/nonnegative.hpp"
#include "kernels/products.hpp"
#include "kernels/solve.hpp"

namespace hibana::ml::kernels {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using FloatRows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

struct Table {
  Table(std::size_t rows, std::size_t columns, std::mt19937& random, float least = -1)
      : count(rows), width(columns), data(rows * columns) {
    std::uniform_real_distribution<float> uniform(least, 1);
    std::ranges::generate(data, [&] { return uniform(random); });
  }

  [[nodiscard]] Rows rows() const { return {data.data(), count, width, width}; }
  [[nodiscard]] MatrixXd matrix() const {
    return Eigen::Map<const FloatRows>(data.data(), count, width).cast<double>();
  }
  [[nodiscard]] VectorXd vector() const { return matrix().transpose(); }

  std::size_t count;
  std::size_t width;
  Array<float> data;
};

/// Runs `check` with the kernels of each instruction set that this processor has.
void on_every_target(const std::function<void(std::mt19937&)>& check) {
  const unsigned seed = *rc::gen::resize(100, rc::gen::arbitrary<unsigned>());
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const std::shared_ptr<void> reset(nullptr, [](void*) { hwy::SetSupportedTargetsForTest(0); });
    RC_LOG() << hwy::TargetName(target) << '\n';
    std::mt19937 random(seed);
    check(random);
  }
}

std::size_t any_width(std::mt19937& random) { return line * (1 + (random() % 5)); }

std::vector<std::uint32_t> some_rows(std::size_t count, std::mt19937& random) {
  std::vector<std::uint32_t> rows;
  const auto percent = random() % 101;
  for (std::uint32_t row = 0; row < count; ++row) {
    if (random() % 100 < percent) rows.push_back(row);
  }
  return rows;
}

RC_GTEST_PROP(Kernels, SolveReachesTheCholeskySolutionAndHoldsPinnedEntries, ()) {
  on_every_target([](std::mt19937& random) {
    const std::size_t width = random() % 8 == 0 ? 8 * line : any_width(random);
    const Table fixed(60, width, random);
    const auto columns = some_rows(fixed.count, random);
    const Table weights(1, columns.size(), random, 0);
    const Table targets(1, columns.size(), random);
    const Table diagonal(1, width, random, 0.5F);
    Table preconditioner(1, width, random, 0.5F);
    preconditioner.data.back() = 0;
    Table x(1, width, random);
    const float pinned = x.data.back();

    const MatrixXd y = fixed.matrix()(columns, Eigen::all);
    MatrixXd a = y.transpose() * weights.vector().asDiagonal() * y;
    a.diagonal() += diagonal.vector();
    const VectorXd b = y.transpose() * targets.vector();
    const Eigen::Index free = a.rows() - 1;
    VectorXd expected = x.vector();
    expected.head(free) = MatrixXd(a.topLeftCorner(free, free))
                              .llt()
                              .solve(VectorXd((b - pinned * a.col(free)).head(free)));

    Array<float> scratch(solver_scratch_rows * width);
    const float objective =
        solve_row({fixed.rows(), columns, weights.data.data(), targets.data.data(),
                   diagonal.data.data(), preconditioner.data.data()},
                  200, x.data.data(), scratch.data());
    RC_ASSERT(x.data.back() == pinned);
    RC_ASSERT((x.vector() - expected).norm() < 1e-3);
    RC_ASSERT(std::abs(objective - expected.dot(a * expected - 2 * b)) < 1e-2);
  });
}

RC_GTEST_PROP(Kernels, CoordinateDescentReachesTheExactNonnegativeSolution, ()) {
  on_every_target([](std::mt19937& random) {
    const std::size_t width = line * (1 + (random() % 3));
    const Table fixed(300, width, random);
    const auto columns = some_rows(fixed.count, random);
    const Table weights(1, columns.size(), random, 0);
    const Table targets(1, columns.size(), random);
    const Table diagonal(1, width, random, 0.5F);
    const Table more(4, width, random);
    const FloatRows square = (more.matrix().transpose() * more.matrix()).cast<float>();
    Table x(1, width, random, 0);

    const MatrixXd y = fixed.matrix()(columns, Eigen::all);
    MatrixXd a = y.transpose() * weights.vector().asDiagonal() * y + square.cast<double>();
    a.diagonal() += diagonal.vector();
    const VectorXd b = y.transpose() * targets.vector();
    const auto exact =
        detail::solve_exactly({a.data(), width * width}, {b.data(), width}, width - 1);
    const VectorXd expected = Eigen::Map<const VectorXd>(exact.data(), b.size());

    Array<float> scratch(nonnegative_scratch_rows(width) * width, NAN);
    const float objective =
        solve_nonnegative({fixed.rows(), columns, weights.data.data(), targets.data.data(),
                           diagonal.data.data(), diagonal.data.data()},
                          square.data(), width - 1, 300, x.data.data(), scratch.data());
    RC_ASSERT((x.vector() - expected).norm() < 1e-3);
    RC_ASSERT(std::abs(objective - expected.dot(a * expected - 2 * b)) < 1e-2);
  });
}

RC_GTEST_PROP(Kernels, ASurveySumsAndCopiesTheRatedRows, ()) {
  on_every_target([](std::mt19937& random) {
    const std::size_t width = any_width(random);
    const Table fixed(40, 2 * width, random);
    const auto columns = some_rows(fixed.count, random);
    const Table weights(1, columns.size(), random, 0);
    const Table targets(1, columns.size(), random);
    const Table x(1, width, random);
    Table sums(3, width, random);
    Table copies(columns.size(), width, random);
    Survey survey{&sums.data[0], &sums.data[width], &sums.data[2 * width],
                  random() % 2 == 0 ? copies.data.data() : nullptr};
    survey_row({{fixed.data.data(), fixed.count, width, 2 * width},
                columns,
                weights.data.data(),
                targets.data.data()},
               x.data.data(), survey);

    const MatrixXd chosen = fixed.matrix()(columns, Eigen::all);
    const MatrixXd y = chosen.leftCols(width);
    const VectorXd scores = y * x.vector();
    MatrixXd expected(3, width);
    expected.row(0) = y.cwiseAbs2().colwise().sum();
    expected.row(1) = chosen.rightCols(width).colwise().sum();
    expected.row(2) = (weights.vector().cwiseProduct(scores) - targets.vector()).transpose() * y;
    RC_ASSERT((sums.matrix() - expected).norm() < 1e-3);
    RC_ASSERT(std::abs(survey.fit - targets.vector().dot(scores)) < 1e-3);
    RC_ASSERT(survey.copies == nullptr || (copies.matrix() - y).norm() == 0);
  });
}

RC_GTEST_PROP(Kernels, GramAndTransformAreMatrixProducts, ()) {
  on_every_target([](std::mt19937& random) {
    const std::size_t width = any_width(random);
    Table factors(1 + (random() % 70), width, random);
    const MatrixXd y = factors.matrix();
    Table square(width, width, random);
    const MatrixXd product = y * square.matrix();
    transform(factors.data.data(), factors.count, square.rows());
    RC_ASSERT((factors.matrix() - product).norm() < 1e-3);

    gram(factors.rows(), square.data.data());
    const MatrixXd error = square.matrix() - product.transpose() * product;
    RC_ASSERT(MatrixXd(error.triangularView<Eigen::Upper>()).norm() < 1e-5 * product.squaredNorm());
  });
}

RC_GTEST_PROP(Kernels, SelectionIsTheSortedProductsWithoutTheExcluded, ()) {
  on_every_target([](std::mt19937& random) {
    const std::size_t width = any_width(random);
    Table users(1 + (random() % 140), width, random);
    Table items(1 + (random() % 50), width, random);
    // Small whole numbers make the products exact, with many ties.
    for (float& value : users.data) value = std::round(value);
    for (float& value : items.data) value = std::round(value);
    const MatrixXd scores = users.matrix() * items.matrix().transpose();
    const std::size_t count = 1 + (random() % 20);

    std::vector<std::vector<std::uint32_t>> excluded(users.count);
    std::vector<Selection> selections;
    for (std::size_t user = 0; user < users.count; ++user) {
      excluded[user] = some_rows(items.count, random);
      selections.push_back({.factors = users.rows()[user], .excluded = excluded[user]});
    }
    select_best(items.rows(), count, selections);

    for (std::size_t user = 0; user < users.count; ++user) {
      std::vector<std::pair<double, std::uint32_t>> expected;
      for (std::uint32_t item = 0; item < items.count; ++item) {
        if (!std::ranges::contains(excluded[user], item))
          expected.emplace_back(-scores(user, item), item);
      }
      std::ranges::sort(expected);
      expected.resize(std::min(count, expected.size()));
      std::vector<std::pair<double, std::uint32_t>> found;
      for (const Candidate& best : selections[user].best)
        found.emplace_back(-best.score, best.item);
      RC_ASSERT(found == expected);
    }
  });
}

}  // namespace
}  // namespace hibana::ml::kernels
