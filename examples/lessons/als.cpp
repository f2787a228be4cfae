// Lesson 6, alternating least squares step by step: docs/lessons/6-als.md
#include <Eigen/Cholesky>
#include <cmath>
#include <cstdio>
#include <hibana/hibana.hpp>

#include "meter.hpp"
#include "runner.hpp"

namespace {

constexpr int rank = 4;
using Vector = Eigen::Vector<double, rank>;
using Matrix = Eigen::Matrix<double, rank, rank>;
/// A vector for each user, or for each item. Every executor gets a copy.
using Factors = hibana::Broadcast<hibana::KeyMap<int, Vector>>;

struct Rating {
  int user;
  int item;
  double stars;
};

/// Each user with the items that they rated and the stars, or each item with its users.
using Row = hibana::Sequence<std::pair<int, double>>;
using Rows = hibana::Dataset<std::pair<int, Row>>;

hibana::Dataset<Rating> read_ratings(hibana::Context& context) {
  const auto parse = [](const std::string& line) {
    Rating rating{};
    std::sscanf(line.c_str(), "u%d,i%d,%lf", &rating.user, &rating.item, &rating.stars);
    return rating;
  };
  return context.text_file("datasets/samples/ratings.csv", 4)
      .filter([](const std::string& line) { return !line.starts_with("user"); })
      .map(parse)
      .cache();
}

/// The vector x that minimises the sum of (stars - x'y)^2 over a row, plus lambda |x|^2.
Vector least_squares(const Row& row, const Factors& others, double lambda) {
  Matrix a = lambda * Matrix::Identity();
  Vector b = Vector::Zero();
  for (const auto& [id, stars] : row) {
    const Vector& y = others->at(id);
    a += y * y.transpose();
    b += stars * y;
  }
  return a.llt().solve(b);
}

/// Any first guess will do that differs from item to item.
std::pair<int, Vector> guess(const std::pair<int, Row>& item) {
  Vector y;
  for (int k = 0; k < rank; ++k) y[k] = std::cos(k * item.first);
  return {item.first, y};
}

struct Als {
  double lambda;
  Rows by_user;
  Rows by_item;
  Factors users;
  Factors items;

  Als(const hibana::Dataset<Rating>& ratings, double regularisation)
      : lambda(regularisation),
        by_user(ratings.map([](Rating r) { return std::pair{r.user, std::pair{r.item, r.stars}}; })
                    .group_by_key()
                    .cache()),
        by_item(ratings.map([](Rating r) { return std::pair{r.item, std::pair{r.user, r.stars}}; })
                    .group_by_key()
                    .cache()),
        items(ratings.context().broadcast(by_item.map(hibana::fn<guess>).collect_as_map())) {}

  void solve_users() { users = solve(by_user, items); }
  void solve_items() { items = solve(by_item, users); }

  [[nodiscard]] Factors solve(const Rows& rows, const Factors& others) const {
    const auto vectors = rows.map_values(hibana::fn<least_squares>, others, lambda);
    return rows.context().broadcast(vectors.collect_as_map());
  }

  [[nodiscard]] double squared_error(const hibana::Dataset<Rating>& ratings) const {
    const auto of_one = [](Rating r, const Factors& x, const Factors& y) {
      return std::pow(r.stars - x->at(r.user).dot(y->at(r.item)), 2);
    };
    return ratings.map(of_one, users, items).sum();
  }

  [[nodiscard]] double loss(const hibana::Dataset<Rating>& ratings) const {
    double penalty = 0;
    for (const auto& [user, x] : *users) penalty += lambda * x.squaredNorm();
    for (const auto& [item, y] : *items) penalty += lambda * y.squaredNorm();
    return squared_error(ratings) + penalty;
  }
};

void lesson(hibana::Context& context) {
  Meter meter(context, {"jobs", "stages", "read"}, "loss");

  const auto ratings = read_ratings(context);
  Als als(ratings, 5);
  meter.report("guess the items", "-");
  for (int iteration = 1; iteration <= 5; ++iteration) {
    als.solve_users();
    meter.report(fmt::format("{}: solve the users", iteration), std::lround(als.loss(ratings)));
    als.solve_items();
    meter.report(fmt::format("{}: solve the items", iteration), std::lround(als.loss(ratings)));
  }
}

// The answer to the exercise follows.

bool is_held_out(Rating rating) { return (rating.user + rating.item) % 5 == 0; }

void answer(hibana::Context& context) {
  const auto ratings = read_ratings(context);
  const auto test = ratings.filter(hibana::fn<is_held_out>);
  const auto training = ratings.filter([](Rating rating) { return !is_held_out(rating); });

  Meter meter(context, {}, "RMSE");
  for (const double lambda : {0.01, 5.0, 50.0}) {
    Als als(training, lambda);
    for (int iteration = 1; iteration <= 10; ++iteration) {
      als.solve_users();
      als.solve_items();
    }
    for (const auto& [name, part] : {std::pair{"training", training}, {"held out", test}}) {
      const double rmse = std::sqrt(als.squared_error(part) / static_cast<double>(part.count()));
      meter.report(fmt::format("lambda {:g}, {}", lambda, name), fmt::format("{:.3f}", rmse));
    }
  }
}

}  // namespace

int main(int argc, char** argv) { return run_lesson(argc, argv, lesson, answer); }
