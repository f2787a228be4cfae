#pragma once

#include <optional>
#include <string>

#include "als/alternate.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/ml/tune.hpp"
#include "model/manifest.hpp"
#include "ratings/hold_out.hpp"

namespace hibana::ml::detail {

/// The driver's side of one training: any number of trials, and then the fits that it stores.
class Trainer {
 public:
  /// The options have passed `check_training`.
  Trainer(const Ratings& ratings, std::string folder, const TrainOptions& options);

  /// The settings for these options, which may differ from the trainer's own.
  [[nodiscard]] Fits plan(const TrainOptions& options) const;

  /// Scores a fit on the ratings that `validation` holds out. It never starts warm, because the
  /// earlier model has seen those.
  Trial try_out(const Fit& fit, Part part);

  /// Raises an implicit fit's lambda for as long as short trials show a clear gain.
  [[nodiscard]] Fit with_tried_lambda(Fit fit);

  Model fit_and_store(Fits fits);

 private:
  void open_warm_start();
  std::vector<double> scores_of(const FitRequest& request);
  [[nodiscard]] bool starts_warm(Part part) const;
  [[nodiscard]] FitRequest request_for(const Fit& fit, std::string name, bool warm) const;
  void notice(std::string text) const;
  void throw_if_cancelled() const;

  /// A lazy loop over the partitions of the ratings.
  auto loop(auto body, auto... arguments) const;
  /// Runs a loop, and gives what its first partition returned.
  auto run(auto body, auto... arguments) const;

  const Ratings& ratings_;
  Context& context_;
  hibana::detail::NodePointer under_way_;
  std::string folder_;
  TrainOptions options_;
  AtomicFolder output_;
  std::string progress_folder_;
  std::optional<Model> earlier_;
  bool mostly_known_ = false;
  std::optional<Dataset<HeldOutBlocks>> split_;
};

}  // namespace hibana::ml::detail
