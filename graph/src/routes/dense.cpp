#include "hibana/graph/routes/dense.hpp"

#include <array>

#include "hibana/graph/gather.hpp"
#include "routes/question.hpp"

namespace hibana::graph {
namespace {

using detail::Question;

/// A limit leaves rows out of the answer, but the others keep their order.
void fill(const Atlas& atlas, const Question& question, int block, std::span<double> cells) {
  const std::vector<PairCost> rows = detail::answer(atlas, question, block);
  auto row = rows.begin();
  auto cell = cells.begin();
  for (const VertexId start : detail::share(question.from, block, question.blocks)) {
    for (const VertexId end : question.to) {
      const bool present = row != rows.end() && row->from == start && row->to == end;
      *cell++ = real_cost(present ? (row++)->cost : unreachable, atlas.scale);
    }
  }
}

void fill(const RouteIndex& index, const Question& question, int block, std::span<double> cells) {
  if (!question.columns) return fill(index.atlas(), question, block, cells);
  sweep_cells(index.data(), *question.columns, detail::share(question.from, block, question.blocks),
              question.to, question.limit, cells);
}

template <class Network>
std::array<Delivery<double>, 1> deliver_block(int block, const Broadcast<Network>& network,
                                              const Broadcast<Question>& question,
                                              const Broadcast<Destination<double>>& destination) {
  const auto lines = detail::share(question->from, block, question->blocks);
  const auto first = static_cast<std::size_t>(lines.data() - question->from.data());
  const std::size_t width = question->to.size();
  return {deliver(*destination, first * width, lines.size() * width,
                  [&](std::span<double> cells) { fill(*network, *question, block, cells); })};
}

template <class Network>
Array<double> gather_cells(Context& context, const Broadcast<Network>& network, Question planned) {
  const auto question = context.broadcast(std::move(planned));
  const std::size_t cells = question->from.size() * question->to.size();
  return gather<double>(context, cells, [&](const auto& destination) {
    return context.generate(static_cast<int>(question->blocks), fn<deliver_block<Network>>, network,
                            question, destination);
  });
}

}  // namespace

Array<double> dense_matrix(Context& context, const Broadcast<Atlas>& atlas,
                           std::vector<VertexId> from, std::vector<VertexId> to,
                           const DistanceOptions& options) {
  return gather_cells(
      context, atlas,
      detail::plan_matrix(context, *atlas, std::move(from), std::move(to), options));
}

Array<double> dense_matrix(Context& context, const Broadcast<RouteIndex>& index,
                           std::vector<VertexId> from, std::vector<VertexId> to,
                           const DistanceOptions& options) {
  return gather_cells(
      context, index,
      detail::plan_matrix(context, *index, std::move(from), std::move(to), options));
}

}  // namespace hibana::graph
