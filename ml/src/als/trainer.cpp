#include "als/trainer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "als/defaults.hpp"
#include "als/folders.hpp"
#include "als/validation.hpp"
#include "als/warm_start.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/loop.hpp"
#include "hibana/serial/hash.hpp"
#include "model/stored_model.hpp"
#include "model/writing.hpp"

namespace hibana::ml::detail {
namespace {

constexpr std::array<const char*, parts> loop_names{"implicit ALS", "explicit ALS", "biases"};

constexpr Method method_of(Part part) {
  return part == implicit_part ? Method::implicit_als : Method::explicit_als;
}

Rounds<std::array<Known, 2>> find_known(Peer& peer, const Input<RatingBlocks>& input,
                                        const Model& model) {
  const auto ratings = input.single();
  co_return co_await count_known(peer, *ratings, model);
}

Rounds<HeldOutBlocks> split(Peer& peer, const Input<RatingBlocks>& input, double fraction,
                            std::uint64_t seed) {
  const auto ratings = input.single();
  co_return co_await hold_out(peer, *ratings, fraction, seed);
}

Rounds<std::vector<double>> score_fit(Peer& peer, const Input<HeldOutBlocks>& input,
                                      const FitRequest& request) {
  const auto ratings = input.single();
  const Fitted fitted = co_await alternate(peer, ratings->training, request, &ratings->held_out);
  co_return fitted.state.scores;
}

// Fitting is a loop of its own because the staging folder is new in every run, and a loop resumes
// only if its arguments are the same.
Rounds<Fitted> fit_part(Peer& peer, const Input<RatingBlocks>& input, const FitRequest& request) {
  const auto ratings = input.single();
  co_return co_await alternate(peer, *ratings, request);
}

Rounds<Fit> store_part(Peer& peer, const Input<Fitted>& input, Part part,
                       const std::string& folder) {
  const auto fitted = input.single();
  const auto& [users, items] = fitted->state.tables;
  co_await write_factors(peer, folder, part, users.own_factors(), items.own_factors());
  co_return fitted->fit;
}

Rounds<bool> store_catalogue(Peer& peer, const Input<RatingBlocks>& input,
                             const std::string& folder) {
  const auto ratings = input.single();
  co_await write_catalogue(peer, folder, *ratings);
  co_return true;
}

}  // namespace

auto Trainer::loop(auto body, auto... arguments) const {
  return resident_loop(context_, ratings_.blocks().partitions(), body, std::move(arguments)...)
      .set_name("ALS");
}

auto Trainer::run(auto body, auto... arguments) const {
  throw_if_cancelled();
  return loop(body, std::move(arguments)...).collect().front();
}

Trainer::Trainer(const Ratings& ratings, std::string folder, const TrainOptions& options)
    : ratings_(ratings),
      context_(ratings.blocks().context()),
      under_way_(hibana::detail::make_gatherer<std::int64_t>(context_.range(0, 1).node(), "train")),
      folder_(std::move(folder)),
      options_(options),
      output_(folder_, IfExists::replace) {
  const std::string target = canonical_path(folder_);
  progress_folder_ = join_path(parent_of(target), '.' + base_name(target) + ".hibana-progress");
  if (options.warm_start) open_warm_start();
}

// `cancel_all_jobs` stops the actions that exist when it is called. This one exists from the start
// of the training to its end, so it hears a call that falls between two loops.
void Trainer::throw_if_cancelled() const {
  (void)hibana::detail::gather_partition<std::int64_t>(under_way_, 0);
}

void Trainer::notice(std::string text) const { context_.publish(event::Notice{std::move(text)}); }

void Trainer::open_warm_start() {
  const std::string& source = *options_.warm_start;
  if (awaits_first_model(folder_, source)) {
    notice(source + " holds no model yet, so this training starts cold");
    return;
  }
  const Model model = Model::open(source);
  const RatingSummary& summary = ratings_.summary();
  // An export that was cut short, or one day's ratings alone, must not replace a nightly model.
  if (summary.ratings * 2 < model.summary().ratings && is_same_place(folder_, source)) {
    throw InputError(fmt::format(
        "{}: was trained on {} ratings, and these are only {}; give all the ratings, not only the "
        "new ones, or leave out --warm-start to replace it anyway",
        source, model.summary().ratings, summary.ratings));
  }
  const auto [users, items] = run(fn<find_known>, ratings_.blocks(), model);
  notice(fmt::format("{} knows {} of the {} users and {} of the {} items{}", source, users.rows,
                     summary.users, items.rows, summary.items,
                     items.rows == 0 ? ", so this training starts cold" : ""));
  if (items.rows > 0) earlier_ = model;
  mostly_known_ = std::min(users.ratings, items.ratings) * 4 >= summary.ratings * 3;
}

bool Trainer::starts_warm(Part part) const {
  if (!earlier_ || part == biases_part) return false;
  const auto fit = earlier_->fit(method_of(part));
  return fit && (fit->nonnegative || !options_.nonnegative);
}

Fits Trainer::plan(const TrainOptions& options) const {
  Fits fits = plan_fits(options, ratings_.summary());
  for (const Part part : all_parts) {
    if (!fits[part] || !starts_warm(part)) continue;
    const int rank = earlier_->fit(method_of(part))->rank;
    fits[part]->rank = options.rank.value_or(rank);
    if (mostly_known_ && fits[part]->rank == rank && !options.iterations && !options.validation) {
      fits[part]->iterations /= 3;
    }
  }
  return fits;
}

FitRequest Trainer::request_for(const Fit& fit, std::string name, bool warm) const {
  constexpr double longest_interval = 2;
  // A fit without biases starts elsewhere too.
  const std::uint64_t origin = (warm ? earlier_->stored().identity : 0) + (fit.biases ? 0 : 1);
  const std::uint64_t settings = Hash{}(std::tuple(
      fit.method, fit.rank, fit.iterations, fit.solver_steps, fit.lambda, fit.lambda_exponent,
      fit.alpha, fit.confidence, fit.seed, fit.nonnegative, ratings_.summary().values, origin));
  std::string file = name;
  std::ranges::replace(file, ' ', '-');
  return {
      .fit = fit,
      .name = std::move(name),
      .warm_start = warm ? earlier_ : std::nullopt,
      .progress = {.file = fit.rank > 0 ? progress_folder_ + '/' + file : "",
                   .settings = settings,
                   .interval = std::min(context_.settings().checkpoint_interval, longest_interval),
                   .resume = options_.resume}};
}

std::vector<double> Trainer::scores_of(const FitRequest& request) {
  const double share = options_.validation.value_or(usual_validation);
  if (!split_) split_ = loop(fn<split>, ratings_.blocks(), share, options_.seed);
  return run(fn<score_fit>, *split_, request);
}

Fit Trainer::with_tried_lambda(Fit fit) {
  constexpr double ratio = 1.5;
  constexpr double clear_gain = 1.02;
  FitRequest request{.fit = fit, .name = "lambda trial", .scores_each = false};
  request.fit.iterations = std::min(fit.iterations, 6);
  try {
    double best = scores_of(request).back();
    for (int step = 0; step < 4; ++step) {
      *request.fit.lambda *= ratio;
      const double score = scores_of(request).back();
      if (score <= best * clear_gain) break;
      best = score;
      fit.lambda = request.fit.lambda;
    }
  } catch (const InputError&) {
    // No user has a liked item to hold out, so the formula's lambda stands.
  }
  return fit;
}

Trial Trainer::try_out(const Fit& fit, Part part) {
  const std::string name = loop_names[part];
  const auto scores = scores_of(request_for(fit, name + " trial", false));
  const std::size_t best = best_place(fit.method, scores);
  Trial trial{.fit = fit, .score = scores[best]};
  trial.fit.iterations = static_cast<int>(best) + 1;
  notice(fmt::format("{} at rank {}: held-out {} {:.5g} after iteration {} of {}", name, fit.rank,
                     metric_of(fit.method), trial.score, best + 1, scores.size()));
  return trial;
}

Model Trainer::fit_and_store(Fits fits) {
  split_.reset();
  for (const Part part : all_parts) {
    if (!fits[part]) continue;
    const bool warm = starts_warm(part);
    if (earlier_ && !warm && part != biases_part) {
      notice(fmt::format("{} starts cold, since {} has no such fit", loop_names[part],
                         *options_.warm_start));
    }
    const auto fitted =
        loop(fn<fit_part>, ratings_.blocks(), request_for(*fits[part], loop_names[part], warm));
    fits[part] = run(fn<store_part>, fitted, part, output_.staging());
  }
  // Last, so that a kill during the fits leaves no copy of the ids and ratings behind.
  run(fn<store_catalogue>, ratings_.blocks(), output_.staging());
  write_manifest(output_.staging(), ratings_.summary(), fits);

  throw_if_cancelled();
  check_folder(folder_, options_.overwrite);  // Something else may have used it meanwhile.
  const std::string path = absolute_path(folder_);
  output_.commit();
  try_to_remove(progress_folder_);
  return Model::open(path);
}

}  // namespace hibana::ml::detail
