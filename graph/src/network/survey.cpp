#include "hibana/graph/network/survey.hpp"

#include <array>
#include <utility>

#include "formats/reverses.hpp"
#include "hibana/loop.hpp"

namespace hibana::graph {
namespace {

constexpr std::array format_names = {"table", "DIMACS sp", "DIMACS tw"};

struct Counts {
  std::uint64_t vertices = 0;
  PairCounts pairs;
  std::optional<CostSurvey> costs;
};

void add(std::optional<CostSurvey>& all, const CostSurvey& more) {
  if (!all) all = {.lowest = more.lowest, .highest = more.highest};
  if (more.lowest.to_double() < all->lowest.to_double()) all->lowest = more.lowest;
  if (more.highest.to_double() > all->highest.to_double()) all->highest = more.highest;
  all->zero += more.zero;
  all->negative += more.negative;
}

Rounds<Counts> survey_partition(Peer& peer, const LinkSource& source) {
  Counts counts;
  const auto add_costs = [&](const TableBatch& batch, std::size_t first, std::size_t rows,
                             std::size_t) {
    if (!source.reads(LinkSource::cost)) return;
    for (const Decimal& cost : batch.columns[LinkSource::cost].numbers.subspan(first, rows)) {
      add(counts.costs, {cost, cost, cost.mantissa == 0 ? 1U : 0U, cost.mantissa < 0 ? 1U : 0U});
    }
  };
  const OtherColumns others{.allow_negative_costs = true, .visit = add_costs};
  const LinkRows rows = co_await read_link_rows(peer, source, others);
  counts.vertices = rows.vertices.total();
  counts.pairs = co_await count_pairs(peer, rows);
  co_return counts;
}

LinkSource plan_despite_doubt(const std::string& path, const std::string& weight) {
  try {
    return plan_links(plan_text(path), weight);
  } catch (const InputError& error) {
    if (!weight.empty()) throw;
    // A fault that has nothing to do with costs is thrown again here.
    LinkSource source = plan_links(plan_text(path), "hops");
    source.table.notices.emplace_back(error.what());
    return source;
  }
}

}  // namespace

LinkSurvey survey_links(Context& context, const std::string& path, const NetworkOptions& options) {
  const LinkSource source = plan_despite_doubt(path, options.weight);
  LinkSurvey survey{.format = format_names[std::to_underlying(source.format)],
                    .layout = source.table,
                    .direction = stated_direction(source, options)};
  const auto parts =
      resident_loop(context, options.partitions, fn<survey_partition>, source).collect();
  const PairCounts& pairs = parts.front().pairs;
  survey.vertices = parts.front().vertices;
  survey.links = pairs.loops + pairs.others;
  survey.loops = pairs.loops;
  survey.with_reverse = pairs.with_reverse;
  survey.parallel = pairs.parallel;
  if (!survey.direction && pairs.look_directed()) survey.direction = Direction::directed;
  for (const Counts& part : parts) {
    if (part.costs) add(survey.costs, *part.costs);
  }
  return survey;
}

}  // namespace hibana::graph
