#include "hibana/ml/rehearse.hpp"

#include "als/trainer.hpp"
#include "hibana/io/paths.hpp"
#include "model/stored_model.hpp"
#include "ratings/table.hpp"
#include "split/fates.hpp"

namespace hibana::ml {
namespace {

bool is_on_side(const Rating& row, bool test) {
  // With the seed of a user's own split, its training file would have no row left to draw.
  constexpr std::uint64_t seed = 1'000'003;
  return detail::is_drawn_for_test(row.user.view(), row.item.view(), 0.2, seed) == test;
}

}  // namespace

Evaluation rehearse(Context& context, const std::string& folder, const std::string& path,
                    const RatingColumns& columns, const TrainOptions& options) {
  const Model model = Model::open(folder);
  const auto rows =
      detail::table_rows(context, detail::ready_to_read(context, plan_ratings(path, columns)));
  const Ratings training =
      Ratings::from(rows.filter(fn<is_on_side>, false),
                    {.values = model.summary().values, .duplicates = model.summary().duplicates});

  const AtomicFolder scratch(canonical_path(folder) + "-rehearsal", IfExists::replace);
  TrainOptions cold = options;
  cold.warm_start.reset();
  cold.resume = false;
  cold.overwrite = true;  // On a store, a folder inside a staged one is written in place.
  detail::Trainer trainer(training, join_path(scratch.staging(), "model"), cold);
  detail::Fits fits = trainer.plan(cold);
  for (const detail::Part part : detail::all_parts) {
    const auto& stored = model.stored().factors[part];
    // A warm start needs fewer iterations than this fit will.
    const int least =
        options.warm_start && !options.validation && fits[part] ? fits[part]->iterations : 0;
    fits[part] = stored ? std::optional(stored->fit) : std::nullopt;
    if (!stored) continue;
    fits[part]->iterations = std::max(fits[part]->iterations, least);
    fits[part]->learnt.reset();
  }
  return evaluate(trainer.fit_and_store(std::move(fits)), rows.filter(fn<is_on_side>, true));
}

}  // namespace hibana::ml
