#include "hibana/ml/train.hpp"

#include "als/defaults.hpp"
#include "als/folders.hpp"
#include "als/trainer.hpp"

namespace hibana::ml {

void check_training(const std::string& folder, const TrainOptions& options) {
  detail::check_options(options);
  detail::check_folder(folder, options.overwrite);
  if (options.warm_start && !detail::awaits_first_model(folder, *options.warm_start)) {
    (void)Model::open(*options.warm_start);
  }
}

Model train(const Ratings& ratings, const std::string& folder, const TrainOptions& options) {
  check_training(folder, options);
  detail::Trainer trainer(ratings, folder, options);
  detail::Fits fits = trainer.plan(options);
  if (auto& implicit = fits[detail::implicit_part];
      implicit && !options.lambda && detail::needs_lambda_trials(ratings.summary())) {
    implicit = trainer.with_tried_lambda(*implicit);
  }
  for (const detail::Part part : {detail::implicit_part, detail::explicit_part}) {
    if (options.validation && fits[part]) fits[part] = trainer.try_out(*fits[part], part).fit;
  }
  return trainer.fit_and_store(std::move(fits));
}

}  // namespace hibana::ml
