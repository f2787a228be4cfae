// Training against textbook ALS on dense Eigen matrices. The oracle starts from the item factors of
// a model, and must reach the scores of the model that is trained for one iteration more.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <Eigen/Cholesky>
#include <cmath>

#include "als/exact_row.hpp"
#include "hibana/ml/train.hpp"
#include "ml/random_ratings.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::ml {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

MatrixXd to_eigen(const FactorMatrix& factors) {
  return MatrixXd::NullaryExpr(factors.extent(0), factors.extent(1),
                               [&](Eigen::Index i, Eigen::Index k) { return factors[i, k]; });
}

MatrixXd scores_of(const Factors& factors) {
  return (to_eigen(factors.users) * to_eigen(factors.items).transpose()).array() + factors.offset;
}

/// Minimises sum weights (targets - x'y)^2 + sum lambdas |x|^2 over the rows x, with none of their
/// first `bounded` entries below zero.
MatrixXd least_squares(const MatrixXd& weights, const MatrixXd& targets, const VectorXd& lambdas,
                       const MatrixXd& y, int bounded) {
  MatrixXd x(weights.rows(), y.cols());
  for (Eigen::Index row = 0; row < x.rows(); ++row) {
    const MatrixXd weighted = weights.row(row).asDiagonal() * y;
    MatrixXd a = weighted.transpose() * y;
    a.diagonal().array() += lambdas[row];
    const VectorXd b = (targets.row(row) * weighted).transpose();
    if (bounded == 0) {
      x.row(row) = a.llt().solve(b);
    } else {
      const auto exact = detail::solve_exactly({a.data(), a.data() + a.size()},
                                               {b.data(), b.data() + b.size()}, bounded);
      x.row(row) = Eigen::Map<const VectorXd>(exact.data(), b.size());
    }
  }
  return x;
}

int between(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

/// Random ratings and settings, and the models of two successive iterations.
struct Attempt {
  Attempt(Context& context, Method method, Values kind,
          Confidence confidence = Confidence::damped) {
    const int users = between(1, 150);
    const int items = between(1, 80);
    const auto rows =
        testing::random_ratings(users, items, between(0, 1 << 30), kind == Values::counts ? -1 : 1);
    rated = values = MatrixXd::Zero(users, items);
    for (const Rating& row : rows) {
      rated(row.user.view().number(), row.item.view().number()) = 1;
      values(row.user.view().number(), row.item.view().number()) = row.value;
    }
    mean = values.sum() / rated.sum();

    options = {.only = method,
               .rank = between(1, 20),
               .iterations = between(1, 3),
               .lambda = between(1, 30) / 10.0,
               .lambda_exponent = between(0, 2) / 4.0,
               .confidence = confidence,
               .solver_steps = 100,
               .nonnegative = between(0, 2) == 0};
    if (options.nonnegative) {
      options.solver_steps = 1000;
      bounded = *options.rank;
    }
    if (method == Method::implicit_als) options.alpha = between(1, 8);
    user_lambdas = *options.lambda * rated.rowwise().sum().array().pow(*options.lambda_exponent);
    item_lambdas = *options.lambda * rated.colwise().sum().array().pow(*options.lambda_exponent);

    const Ratings ratings = Ratings::from(context.parallelize(rows), {.values = kind});
    start = to_eigen(train(ratings, folder.path("a"), options).factors(method)->items);
    ++*options.iterations;
    const auto token = context.subscribe([&](const Event& heard) {
      const auto* step = std::get_if<event::LoopStep>(&heard.body);
      if (step != nullptr && step->loop.ends_with("ALS")) losses.push_back(step->values[0].second);
    });
    scores = scores_of(*train(ratings, folder.path("b"), options).factors(method));
  }

  testing::ScratchFolder folder;
  TrainOptions options;
  MatrixXd rated, values, start, scores;
  VectorXd user_lambdas, item_lambdas;
  double mean = 0;
  int bounded = 0;
  std::vector<double> losses;
};

MatrixXd strengths_of(const Attempt& trial, Values kind) {
  if (trial.options.confidence == Confidence::linear) return trial.values;
  if (kind == Values::counts) {
    const MatrixXd logs = trial.values.array().abs().log1p();
    return logs.cwiseProduct(trial.values.cwiseSign()) * trial.rated.sum() / (logs.sum() + 1e-30);
  }
  const MatrixXd centred = trial.values - trial.mean * trial.rated;
  const double deviation = std::sqrt(centred.squaredNorm() / trial.rated.sum());
  return (0.75 * trial.rated + centred / (2 * deviation + 1e-30)).cwiseMax(0);
}

using PlainAls = testing::OnEveryMaster;
INSTANTIATE_TEST_SUITE_P(, PlainAls, testing::every_master());

TEST_P(PlainAls, AgreesWithAnImplicitIterationAndItsLoss) {
  EXPECT_TRUE(rc::check([&] {
    const Values kind = *rc::gen::element(Values::ratings, Values::counts);
    const Attempt trial(context, Method::implicit_als, kind,
                        *rc::gen::element(Confidence::damped, Confidence::linear));
    const MatrixXd strengths = strengths_of(trial, kind);
    const MatrixXd confidence = 1 + *trial.options.alpha * strengths.array().abs();
    const MatrixXd preference = (strengths.array() > 0).cast<double>();

    const MatrixXd x =
        least_squares(confidence, preference, trial.user_lambdas, trial.start, trial.bounded);
    const MatrixXd y = least_squares(confidence.transpose(), preference.transpose(),
                                     trial.item_lambdas, x, trial.bounded);
    const MatrixXd scores = x * y.transpose();
    RC_ASSERT((scores - trial.scores).cwiseAbs().maxCoeff() < 2e-3);

    const double loss = confidence.cwiseProduct((preference - scores).cwiseAbs2()).sum() +
                        trial.user_lambdas.dot(x.rowwise().squaredNorm()) +
                        trial.item_lambdas.dot(y.rowwise().squaredNorm());
    RC_ASSERT(std::ssize(trial.losses) == *trial.options.iterations);
    RC_ASSERT(std::abs(trial.losses.back() - loss) <= 1e-3 * (loss + 1));
  }));
}

TEST_P(PlainAls, AgreesWithAnExplicitIterationAndItsLoss) {
  EXPECT_TRUE(rc::check([&] {
    const Attempt trial(context, Method::explicit_als, Values::ratings);
    const int rank = *trial.options.rank;
    const MatrixXd centred = trial.values.array() - trial.mean;

    // Each side solves for its factors and its bias, against the other's factors and a one.
    MatrixXd y = trial.start.leftCols(rank + 1);
    MatrixXd targets = centred.rowwise() - trial.start.col(rank + 1).transpose();
    MatrixXd x = least_squares(trial.rated, targets, trial.user_lambdas, y, trial.bounded);
    const VectorXd user_biases = x.col(rank);
    x.col(rank).setOnes();
    targets = centred.colwise() - user_biases;
    y = least_squares(trial.rated.transpose(), targets.transpose(), trial.item_lambdas, x,
                      trial.bounded);

    const MatrixXd scores = ((x * y.transpose()).colwise() + user_biases).array() + trial.mean;
    RC_ASSERT((scores - trial.scores).cwiseAbs().maxCoeff() < 5e-3);
    const double error =
        trial.rated.cwiseProduct(scores - trial.values).squaredNorm() / trial.rated.sum();
    RC_ASSERT(std::abs(trial.losses.back() - error) < 1e-3);
  }));
}

}  // namespace
}  // namespace hibana::ml
