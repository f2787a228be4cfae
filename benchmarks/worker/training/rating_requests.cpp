// ratings PATH; als RANK ITERATIONS LAMBDA EXPONENT ALPHA FOLDER; explicit ITERATIONS FOLDER;
// top-10 USERS
#include <filesystem>
#include <memory>
#include <optional>
#include <variant>

#include "hibana/io/atomic_output.hpp"
#include "hibana/ml/ml.hpp"
#include "requests.hpp"

namespace hibana::benchmark {
namespace {

/// As raw floats, row after row, for the harness to work out the loss.
void save(const ml::FactorMatrix& factors, const std::string& path) {
  std::string bytes;
  for (std::size_t row = 0; row < factors.extent(0); ++row) {
    for (std::size_t column = 0; column < factors.extent(1); ++column) {
      bytes.append(reinterpret_cast<const char*>(&factors[row, column]), sizeof(float));
    }
  }
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void save(const ml::Factors& factors, const std::string& folder) {
  save(factors.users, folder + "/users.f32");
  save(factors.items, folder + "/items.f32");
}

/// The seconds of each step of a loop, while `work` runs.
std::vector<double> steps_of(Context& ctx, const std::string& loop, FunctionRef<void()> work) {
  std::vector<double> steps;
  auto subscription = ctx.subscribe([&](const Event& heard) {
    const auto* step = std::get_if<event::LoopStep>(&heard.body);
    if (step == nullptr || step->loop != loop) return;
    for (const auto& [name, value] : step->values) {
      if (name == "seconds") steps.push_back(value);
    }
  });
  work();
  subscription.reset();
  return steps;
}

class Recommender {
 public:
  explicit Recommender(Context& ctx) : ctx_(ctx) {}

  Reply load(const Words& words) {
    ratings_.reset();
    const Stopwatch timer;
    const auto steps =
        steps_of(ctx_, "arrange ratings", [&] { ratings_ = ml::Ratings::load(ctx_, words.at(0)); });
    const ml::RatingSummary& summary = ratings_->summary();
    const auto count = static_cast<double>(summary.ratings);
    return {{"seconds", timer.seconds()}, {"arranging", steps.at(0)},
            {"users", summary.users},     {"items", summary.items},
            {"ratings", count},           {"total", summary.mean * count}};
  }

  /// `seconds` is the mean iteration, and `whole` includes starting and storing the model.
  Reply train(const Words& words) {
    const ml::TrainOptions options{.only = ml::Method::implicit_als,
                                   .rank = std::stoi(words.at(0)),
                                   .iterations = std::stoi(words.at(1)),
                                   .lambda = std::stod(words.at(2)),
                                   .lambda_exponent = std::stod(words.at(3)),
                                   .alpha = std::stod(words.at(4)),
                                   .confidence = ml::Confidence::linear,
                                   .overwrite = true};
    const std::string& folder = words.at(5);
    const Stopwatch timer;
    const auto iterations = steps_of(ctx_, "implicit ALS", [&] {
      model_ = ml::train(ratings_.value(), folder + "/model", options);
    });
    const double whole = timer.seconds();
    if (std::ssize(iterations) != options.iterations)
      throw JobError("an iteration went unreported");

    save(model_->factors(ml::Method::implicit_als).value(), folder);
    double mean = 0;
    for (const double seconds : iterations) mean += seconds / *options.iterations;
    return {{"seconds", mean}, {"whole", whole}};
  }

  /// `seconds` includes fitting the baseline of biases and storing the model.
  Reply train_explicit(const Words& words) {
    const std::string folder = words.at(1) + "/explicit-model";
    std::filesystem::remove_all(folder);
    const Stopwatch timer;
    const ml::Model model =
        ml::train(ratings_.value(), folder,
                  {.only = ml::Method::explicit_als, .iterations = std::stoi(words.at(0))});
    const double seconds = timer.seconds();
    const ml::Factors factors = model.factors(ml::Method::explicit_als).value();
    save(factors, words.at(1));
    return {{"seconds", seconds}, {"offset", factors.offset}};
  }

  Reply top_ten(const Words& words) {
    std::vector<Id> users(std::stoul(words.at(0)));
    for (std::uint32_t row = 0; row < users.size(); ++row) users[row] = model_.value().user(row);
    const Stopwatch timer;
    const auto lists = ml::recommend(ctx_, model_.value(), std::move(users), 10).collect();
    Reply reply{{"seconds", timer.seconds()}};
    double& total = reply["total_score"];
    for (const ml::Recommendation& entry : lists) total += entry.score;
    return reply;
  }

 private:
  Context& ctx_;
  std::optional<ml::Ratings> ratings_;
  std::optional<ml::Model> model_;
};

}  // namespace

Requests requests(Context& ctx) {
  const auto recommender = std::make_shared<Recommender>(ctx);
  return {{"ratings", std::bind_front(&Recommender::load, recommender)},
          {"als", std::bind_front(&Recommender::train, recommender)},
          {"explicit", std::bind_front(&Recommender::train_explicit, recommender)},
          {"top-10", std::bind_front(&Recommender::top_ten, recommender)}};
}

}  // namespace hibana::benchmark
