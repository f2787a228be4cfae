// The atlas or index is broadcast with the question, and each task fills a block of rows in order.

#include "hibana/graph/routes/matrix.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "hibana/errors.hpp"
#include "routes/cost_table.hpp"
#include "routes/question.hpp"

namespace hibana::graph {
namespace {

using detail::Question;

constexpr std::uint64_t most_blocks = 100'000;
/// The rows of a block. It is larger where the blocks would repeat each other's searches.
constexpr std::uint64_t usual_rows = 1U << 18U;
constexpr std::uint64_t large_rows = 1U << 22U;

template <class Network>
std::array<std::vector<PairCost>, 1> fill_block(int block, const Broadcast<Network>& network,
                                                const Broadcast<Question>& question) {
  return {detail::answer(*network, *question, block)};
}

template <class Network>
Dataset<std::vector<PairCost>> spread(Context& context, const Broadcast<Network>& network,
                                      Question question) {
  const auto blocks = static_cast<int>(question.blocks);
  return context.generate(blocks, fn<fill_block<Network>>, network,
                          context.broadcast(std::move(question)));
}

Cost limit_of(const Atlas& atlas, const DistanceOptions& options) {
  return options.limit ? atlas.cost_at_most(*options.limit) : unreachable;
}

/// At least `wanted` blocks, and enough for `rows`, but no more than there are `items` to share.
std::uint64_t count_blocks(std::uint64_t rows, std::uint64_t block_rows, std::uint64_t wanted,
                           std::uint64_t items) {
  const std::uint64_t needed = (rows + block_rows - 1) / block_rows;
  return std::max<std::uint64_t>(1, std::min({std::max(needed, wanted), items, most_blocks}));
}

std::uint64_t estimate_rows(const Atlas& atlas, const Question& question) {
  constexpr std::size_t samples = 16;
  const std::uint64_t cells = question.from.size() * question.to.size();
  if (question.limit == unreachable || cells <= large_rows || question.from.size() <= 8 * samples) {
    return cells;
  }
  const auto sample = question.from | std::views::stride(question.from.size() / samples) |
                      std::ranges::to<std::vector>();
  CostTable table(atlas, question.potentials, question.limit);
  std::uint64_t rows = 0;
  for (const VertexId start : sample) rows += table.block({&start, 1}, question.to, false).size();
  return rows * question.from.size() / sample.size();
}

std::uint64_t wanted_blocks(const Context& context) {
  const int asked = context.settings().partitions;
  return asked > 0 ? asked : 4 * context.cores();
}

/// Cuts a matrix into blocks for Dijkstra's algorithm, and returns how many rows it expects.
std::uint64_t plan_searches(const Context& context, const Atlas& atlas, Question& question) {
  const std::uint64_t sources = question.from.size();
  const std::uint64_t targets = question.to.size();
  question.potentials = find_potentials(atlas, question.from);
  const std::uint64_t rows = estimate_rows(atlas, question);
  if (rows > most_matrix_rows) {
    throw InputError(atlas.source + ": a matrix of " + std::to_string(sources) + " by " +
                     std::to_string(targets) + " vertices passes the limit of " +
                     std::to_string(most_matrix_rows) +
                     " rows; narrow it with --from, --to or --limit");
  }

  // Backwards, every block searches once for each target, which pays only if they are few.
  const auto cores = static_cast<std::uint64_t>(context.cores());
  const auto asked = static_cast<std::uint64_t>(context.settings().partitions);
  const std::uint64_t large_blocks = count_blocks(sources * targets, large_rows, asked, sources);
  question.backward = std::max(large_blocks, cores) * targets < sources;
  question.blocks = question.backward
                        ? large_blocks
                        : count_blocks(rows, usual_rows, wanted_blocks(context), sources);
  return rows;
}

/// Whether a limit stops searches so soon that they beat a sweep over every target.
bool is_local(const Atlas& atlas, const Question& question, std::uint64_t rows) {
  constexpr double cells_per_visit = 32;
  const auto targets = static_cast<double>(question.to.size());
  const double cells = static_cast<double>(question.from.size()) * targets;
  const double visits = static_cast<double>(rows) / cells * atlas.vertex_count();
  return !atlas.has_negative_costs && visits * cells_per_visit < targets;
}

}  // namespace

namespace detail {

std::vector<PairCost> answer(const Atlas& atlas, const Question& question, int block) {
  const auto& [from, to, pairs, potentials, limit, backward, blocks, columns] = question;
  CostTable table(atlas, potentials, limit);
  return pairs.empty() ? table.block(share(from, block, blocks), to, backward)
                       : table.pairs(share(pairs, block, blocks));
}

std::vector<PairCost> answer(const RouteIndex& index, const Question& question, int block) {
  const auto& [from, to, pairs, potentials, limit, backward, blocks, columns] = question;
  if (columns) return sweep_block(index.data(), *columns, share(from, block, blocks), to, limit);
  if (pairs.empty()) return answer(index.atlas(), question, block);
  IndexQuery query(index);
  std::vector<PairCost> rows;
  for (const auto [start, end] : share(pairs, block, blocks)) {
    const Cost cost = query.cost(start, end);
    rows.push_back({start, end, cost > limit ? unreachable : cost});
  }
  return rows;
}

Question plan_matrix(const Context& context, const Atlas& atlas, std::vector<VertexId> from,
                     std::vector<VertexId> to, const DistanceOptions& options) {
  Question question{
      .from = std::move(from), .to = std::move(to), .limit = limit_of(atlas, options)};
  plan_searches(context, atlas, question);
  return question;
}

Question plan_matrix(const Context& context, const RouteIndex& index, std::vector<VertexId> from,
                     std::vector<VertexId> to, const DistanceOptions& options) {
  for (const auto* list : {&from, &to}) {
    if (!list->empty()) index.data().check(std::ranges::max(*list));
  }
  const Atlas& atlas = index.atlas();
  Question question{
      .from = std::move(from), .to = std::move(to), .limit = limit_of(atlas, options)};
  const std::uint64_t rows = plan_searches(context, atlas, question);
  if (question.limit == unreachable || !is_local(atlas, question, rows)) {
    // A block should fill the lanes of two sweeps.
    const std::uint64_t sources = question.from.size();
    const std::uint64_t block_rows = std::clamp(
        2 * cch::sweep_lanes<std::uint32_t> * question.to.size(), usual_rows, large_rows);
    question.blocks =
        count_blocks(sources * question.to.size(), block_rows, wanted_blocks(context), sources);
    question.columns = select_columns(index.data(), question.to);
  }
  return question;
}

}  // namespace detail

Dataset<std::vector<PairCost>> cost_matrix(Context& context, const Broadcast<Atlas>& atlas,
                                           std::vector<VertexId> from, std::vector<VertexId> to,
                                           const DistanceOptions& options) {
  return spread(context, atlas,
                detail::plan_matrix(context, *atlas, std::move(from), std::move(to), options));
}

Dataset<std::vector<PairCost>> cost_matrix(Context& context, const Broadcast<RouteIndex>& index,
                                           std::vector<VertexId> from, std::vector<VertexId> to,
                                           const DistanceOptions& options) {
  return spread(context, index,
                detail::plan_matrix(context, *index, std::move(from), std::move(to), options));
}

Dataset<std::vector<PairCost>> pair_costs(Context& context, const Broadcast<RouteIndex>& index,
                                          std::vector<VertexPair> pairs,
                                          const DistanceOptions& options) {
  const std::uint64_t count = pairs.size();
  return spread(context, index,
                {.pairs = std::move(pairs),
                 .limit = limit_of(index->atlas(), options),
                 .blocks = count_blocks(count, usual_rows, wanted_blocks(context), count)});
}

Dataset<std::vector<PairCost>> pair_costs(Context& context, const Broadcast<Atlas>& atlas,
                                          std::vector<VertexPair> pairs,
                                          const DistanceOptions& options) {
  const auto starts =
      pairs | std::views::transform(&VertexPair::from) | std::ranges::to<std::vector>();
  return spread(context, atlas,
                {.pairs = std::move(pairs),
                 .potentials = find_potentials(*atlas, starts),
                 .limit = limit_of(*atlas, options),
                 .blocks = count_blocks(starts.size(), large_rows, context.default_partitions(),
                                        starts.size())});
}

}  // namespace hibana::graph
