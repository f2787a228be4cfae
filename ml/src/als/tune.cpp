#include "hibana/ml/tune.hpp"

#include <algorithm>
#include <ranges>

#include "als/defaults.hpp"
#include "als/equations.hpp"
#include "als/trainer.hpp"
#include "als/validation.hpp"

namespace hibana::ml {
namespace detail {
namespace {

/// The values to try. An empty one leaves the setting to its default, and then to the search.
template <class T>
std::vector<std::optional<T>> choices(const std::vector<T>& listed, std::optional<T> shared) {
  std::vector<std::optional<T>> values(listed.begin(), listed.end());
  if (shared || values.empty()) values.push_back(shared);
  return values;
}

std::vector<TrainOptions> grid_of(const TuneOptions& options) {
  std::vector<TrainOptions> grid;
  for (const auto [rank, lambda, alpha] :
       std::views::cartesian_product(choices(options.ranks, options.train.rank),
                                     choices(options.lambdas, options.train.lambda),
                                     choices(options.alphas, options.train.alpha))) {
    TrainOptions& point = grid.emplace_back(options.train);
    point.rank = rank;
    point.lambda = lambda;
    point.alpha = alpha;
    point.validation = point.validation.value_or(usual_validation);
  }
  return grid;
}

/// The trials of one method. It climbs: it steps along one setting while that helps, then the next.
class Search {
 public:
  Search(Trainer& trainer, Part part) : trainer_(trainer), part_(part) {}

  /// Whether the fit is the best so far. One that was tried before is not.
  bool consider(const Fit& fit, double handicap = 1) {
    const auto same = [&](const Trial& trial) {
      const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-9 * a; };
      return trial.fit.rank == fit.rank && near(trial.fit.alpha, fit.alpha) &&
             near(trial.fit.lambda.value_or(0), fit.lambda.value_or(0));
    };
    if (std::ranges::any_of(trials_, same)) return false;
    trials_.push_back(trainer_.try_out(fit, part_));
    const double score = trials_.back().score / handicap;
    if (best_ && !improves(fit.method, score, trials_[place_].score)) return false;
    best_ = fit;
    place_ = trials_.size() - 1;
    return true;
  }

  /// Searches the settings that `given` leaves open.
  void climb(const TrainOptions& given, const RatingSummary& summary) {
    if (part_ == explicit_part && !given.lambda) {
      Fit fixed = *best_;
      fixed.lambda = std::clamp(0.12 * rating_scale(summary), least_lambda, most_lambda);
      fixed.lambda_exponent = 1;
      consider(fixed);
    }
    for (std::size_t before = 0; before != trials_.size();) {
      before = trials_.size();
      if (!given.lambda && best_->lambda)
        follow([](Fit& fit, double by) { *fit.lambda *= by; }, 1.5);
      if (!given.alpha && part_ == implicit_part) {
        // The regularisation that suits a confidence grows with it.
        const auto scale_alpha = [&](Fit& fit, double by) {
          if (!given.lambda) *fit.lambda *= (1 + (fit.alpha * by)) / (1 + fit.alpha);
          fit.alpha *= by;
        };
        follow(scale_alpha, 2);
      }
      if (!given.rank) follow([](Fit& fit, double by) { fit.rank = int(fit.rank * by); }, 2);
    }
  }

  std::vector<Trial> finish() && {
    trials_[place_].chosen = true;
    return std::move(trials_);
  }

 private:
  /// Multiplies a setting by `ratio` for as long as that helps, or else divides it.
  void follow(FunctionRef<void(Fit&, double)> scale, double ratio) {
    const auto step = [&](double by) {
      Fit fit = *best_;
      scale(fit, by);
      const double lambda = fit.lambda.value_or(1);
      const bool sensible = fit.rank >= 2 && fit.rank <= std::max(256, best_->rank) &&
                            lambda >= least_lambda && lambda <= most_lambda;
      return sensible && steps_left_ > 0 && consider_step(fit);
    };
    for (const double by : {ratio, 1 / ratio}) {
      if (!step(by)) continue;
      while (step(by)) {
      }
      return;
    }
  }

  bool consider_step(const Fit& fit) {
    const std::size_t before = trials_.size();
    // NDCG varies by about this much from one trial to the next, and the search would follow that.
    const bool better = consider(fit, part_ == implicit_part ? 1.01 : 1);
    steps_left_ -= trials_.size() - before;
    return better;
  }

  Trainer& trainer_;
  Part part_;
  std::vector<Trial> trials_;
  std::optional<Fit> best_;  // As it was asked for, with the most iterations.
  std::size_t place_ = 0;
  std::size_t steps_left_ = 20;
};

}  // namespace
}  // namespace detail

void check_tuning(const std::string& folder, const TuneOptions& options) {
  const std::vector<TrainOptions> grid = detail::grid_of(options);
  for (const TrainOptions& point : grid) detail::check_options(point);
  check_training(folder, grid.front());
}

Tuning tune(const Ratings& ratings, const std::string& folder, const TuneOptions& options) {
  check_tuning(folder, options);
  const std::vector<TrainOptions> grid = detail::grid_of(options);
  detail::Trainer trainer(ratings, folder, grid.front());
  detail::Fits fits = trainer.plan(grid.front());
  std::vector<Trial> all;
  for (const detail::Part part : {detail::implicit_part, detail::explicit_part}) {
    if (!fits[part]) continue;
    detail::Search search(trainer, part);
    for (const TrainOptions& point : grid) search.consider(*trainer.plan(point)[part]);
    search.climb(grid.front(), ratings.summary());
    const std::vector<Trial> trials = std::move(search).finish();
    fits[part] = std::ranges::find_if(trials, &Trial::chosen)->fit;
    all.append_range(trials);
  }
  return {trainer.fit_and_store(std::move(fits)), std::move(all)};
}

}  // namespace hibana::ml
