// A byte that picks a fit, and the file of progress from which that fit resumes. A checksum of 0 is
// replaced by the right one, as docs/training-progress.md gives it.

#include "als/alternate.hpp"
#include "bundle.hpp"
#include "hibana/loop.hpp"
#include "hibana/ml/ratings.hpp"
#include "raw_bytes.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

using namespace ml::detail;

constexpr std::size_t users = 3;
constexpr std::size_t items = 2;
constexpr int rank = 2;
constexpr std::size_t checksum_at = 24;
constexpr std::size_t iterations_at = 32;
constexpr std::size_t lists_at = 40;

struct Kind {
  bool is_explicit;
  bool nonnegative;

  explicit Kind(unsigned byte) : is_explicit((byte & 1U) != 0), nonnegative((byte & 2U) != 0) {}
};

std::uint64_t checksum_of(std::string_view file, Kind kind) {
  const auto take = [&](std::size_t size) {
    const std::string_view taken = file.substr(0, size);
    file.remove_prefix(taken.size());
    return taken;
  };
  const auto iterations = number_at<std::uint64_t>(take(lists_at), iterations_at);
  const std::size_t precisions = kind.is_explicit ? 8 * (rank + 2) : 0;
  const std::array lists{take(8), take(precisions), take(precisions), take(8 * iterations),
                         take(0)};
  std::uint64_t sum = 0;
  for (std::size_t row = 0; row < users + items; ++row) {
    const std::uint64_t place = row < users ? 2 * row : (2 * (row - users)) + 1;
    sum += hash_bytes(take(kind.is_explicit ? 128 : 64), place);
  }
  for (const std::string_view list : lists) sum = hash_bytes(list, sum);
  return sum;
}

Rounds<int> fit_part(Peer& peer, const Input<RatingBlocks>& input, const FitRequest& request) {
  const auto blocks = input.single();
  co_return (co_await alternate(peer, *blocks, request)).state.iterations();
}

void fit(Kind kind, int iterations, ProgressOptions progress) {
  static const auto ratings = ml::Ratings::from(
      context().parallelize<ml::Rating>({{1, 1, 5}, {1, 2, 1}, {2, 1, 4}, {3, 2, 2}}, 2),
      {.values = ml::Values::ratings});
  const ml::Fit settings{
      .method = kind.is_explicit ? ml::Method::explicit_als : ml::Method::implicit_als,
      .rank = rank,
      .iterations = iterations,
      .solver_steps = 2,
      .lambda = kind.is_explicit ? std::nullopt : std::optional(1.0),
      .alpha = 1,
      .nonnegative = kind.nonnegative};
  const auto& blocks = ratings.blocks();
  const auto done = resident_loop(context(), blocks.partitions(), fn<fit_part>, blocks,
                                  FitRequest{.fit = settings, .progress = std::move(progress)});
  expect(done.collect().front() >= iterations);
}

void run(std::string_view input) {
  if (input.empty()) return;
  const Kind kind(input[0]);
  std::string file(input.substr(1));
  if (file.size() >= lists_at && number_at<std::uint64_t>(file, checksum_at) == 0) {
    file.replace(checksum_at, 8, bytes_of(checksum_of(file, kind)));
  }
  const auto notice = std::make_shared<std::string>();
  const auto listening = context().subscribe([notice](const Event& happened) {
    if (const auto* said = std::get_if<event::Notice>(&happened.body)) *notice = said->text;
  });
  try {
    fit(kind, 2, {.file = lay_out({{"saved", file}}) + "saved", .interval = 1e9, .resume = true});
  } catch (const JobError& error) {
    // Numbers that are sound one by one may still be too large to train with.
    expect(std::string_view(error.what()).contains("overflowed"));
  }
  if (!notice->contains("resuming")) throw InputError(*notice);
}

std::vector<std::string> make_seeds() {
  std::vector<std::string> seeds;
  for (const char byte : {'0', '1', '2', '3'}) {
    const std::string folder = lay_out({});
    fit(Kind(byte), 1, {.file = folder + "saved"});
    seeds.push_back(byte + read_folder(folder).at(0).bytes.replace(checksum_at, 8, 8, '\0'));
  }
  return seeds;
}

}  // namespace

const Target progress{"progress", run, make_seeds};

}  // namespace hibana::fuzz
