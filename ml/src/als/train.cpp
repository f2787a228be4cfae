#include "hibana/ml/train.hpp"

#include <filesystem>

#include "als/alternate.hpp"
#include "als/defaults.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/loop.hpp"
#include "model/writing.hpp"

namespace hibana::ml {
namespace detail {
namespace {

constexpr std::array<const char*, parts> loop_names{"implicit ALS", "explicit ALS", "biases"};

// Fitting is a loop of its own because the staging folder is new in every run, and a loop resumes
// only if its arguments are the same.
Rounds<AlsState> fit_part(Peer& peer, const Input<RatingBlocks>& input, const Fit& fit, Part part) {
  const auto ratings = input.single();
  co_return co_await alternate(peer, *ratings, fit, loop_names[part]);
}

Rounds<bool> store_part(Peer& peer, const Input<AlsState>& input, Part part,
                        const std::string& folder) {
  const auto state = input.single();
  const auto own_rows = [&](Side side) {
    return state->tables[side].factors().slice(0, state->tables[side].own_rows);
  };
  co_await write_factors(peer, folder, part, own_rows(user_side), own_rows(item_side));
  co_return true;
}

Rounds<bool> store_catalogue(Peer& peer, const Input<RatingBlocks>& input,
                             const std::string& folder) {
  const auto ratings = input.single();
  co_await write_catalogue(peer, folder, *ratings);
  co_return true;
}

}  // namespace
}  // namespace detail

void check_training(const std::string& folder, const TrainOptions& options) {
  namespace fs = std::filesystem;
  detail::check_options(options);
  std::error_code error;
  if (!fs::exists(folder, error)) return;
  if (!fs::is_directory(folder)) {
    throw InputError(folder + ": is a file; a model is a folder, so choose another path");
  }
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (!detail::is_model_file(entry.path().filename())) {
      throw InputError(folder + ": holds \"" + entry.path().filename().string() +
                       "\", which is no part of a model, so not even --overwrite replaces it");
    }
  }
  if (!options.overwrite && !fs::is_empty(folder)) {
    throw InputError(folder + ": already holds a model; replace it with --overwrite");
  }
}

Model train(const Ratings& ratings, const std::string& folder, const TrainOptions& options) {
  check_training(folder, options);
  const detail::Fits fits = detail::plan_fits(options, ratings.summary());
  AtomicFolder output(folder, IfExists::replace);

  const auto& blocks = ratings.blocks();
  const auto loop = [&](auto body, auto... arguments) {
    return resident_loop(blocks.context(), blocks.partitions(), body, arguments...);
  };
  (void)loop(fn<detail::store_catalogue>, blocks, output.staging()).count();
  for (const detail::Part part : detail::all_parts) {
    if (!fits[part]) continue;
    const auto fitted = loop(fn<detail::fit_part>, blocks, *fits[part], part);
    (void)loop(fn<detail::store_part>, fitted, part, output.staging()).count();
  }
  detail::write_manifest(output.staging(), ratings.summary(), fits);

  check_training(folder, options);  // Something else may have used the folder meanwhile.
  const std::string path = std::filesystem::absolute(folder);
  output.commit();
  return Model::open(path);
}

}  // namespace hibana::ml
