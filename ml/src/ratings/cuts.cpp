#include "ratings/cuts.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "ratings/blocks.hpp"

namespace hibana::ml::detail {

Rounds<Cuts> balanced_cuts(Peer& peer, const Runs& runs, Array<std::uint32_t> Run::* column,
                           std::uint32_t total) {
  constexpr std::size_t sample_every = 61;
  constexpr std::uint64_t ratings_worth_a_row = 16;

  const std::size_t groups = (std::size_t{total} + row_group - 1) / row_group;
  std::vector<std::uint64_t> sampled(groups);
  for (const Run& run : runs) {
    for (std::size_t i = 0; i < run.size(); i += sample_every) {
      sampled[(run.*column)[i] / row_group] += sample_every;
    }
  }
  std::vector<std::uint64_t> work(groups, row_group * ratings_worth_a_row);
  for (const auto& theirs : co_await peer.all_gather(std::move(sampled))) {
    std::ranges::transform(work, *theirs, work.begin(), std::plus{});
  }
  std::partial_sum(work.begin(), work.end(), work.begin());

  Cuts cuts{.starts = {0}};
  for (int part = 1; part <= peer.count(); ++part) {
    const std::uint64_t before = groups == 0 ? 0 : work.back() * part / peer.count();
    const std::uint64_t group = std::ranges::upper_bound(work, before) - work.begin();
    cuts.starts.push_back(std::min<std::uint64_t>(group * row_group, total));
  }
  co_return cuts;
}

}  // namespace hibana::ml::detail
