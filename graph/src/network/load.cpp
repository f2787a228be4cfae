// One resident loop reads a file, agrees on the type of its costs, and builds the shards.

#include <algorithm>
#include <limits>
#include <ranges>

#include "formats/cost_column.hpp"
#include "formats/memory_source.hpp"
#include "formats/reverses.hpp"
#include "formats/whole_source.hpp"
#include "hibana/graph/network.hpp"
#include "hibana/graph/network/negative_costs.hpp"
#include "hibana/loop/width.hpp"

namespace hibana::graph {
namespace {

using detail::LinkNames;
using detail::NetworkFacts;
using AnyShard = std::variant<SharedShard<None>, SharedShard<std::uint32_t>,
                              SharedShard<std::int64_t>, SharedShard<double>>;

struct Loaded {
  AnyShard shard;
  std::shared_ptr<const LinkNames> links;
  NetworkFacts facts;
};

/// The costs and names of a partition's rows. Costs come in the same chunks as the ends.
struct LinkValues {
  std::vector<CostColumn> costs;
  IdList names;
};

OtherColumns collect_into(LinkValues& values, const LinkSource& source) {
  return {.visit = [&values, &source](const TableBatch& batch, std::size_t first, std::size_t rows,
                                      std::size_t chunk) {
    if (source.reads(LinkSource::cost)) {
      if (chunk == values.costs.size()) values.costs.emplace_back(chunk_capacity(source));
      values.costs.back().append(batch.columns[LinkSource::cost].numbers.subspan(first, rows));
    }
    if (!source.reads(LinkSource::name)) return;
    for (const std::string_view name : batch.columns[LinkSource::name].texts.subspan(first, rows)) {
      values.names.push_back(IdView(name));
    }
  }};
}

template <class E>
Rounds<AnyShard> build_as(Peer& peer, LinkRows& rows, LinkValues& values, std::int32_t scale,
                          Direction direction) {
  std::vector<LinkChunk<E>> chunks(rows.chunks.size());
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    chunks[i].from = std::move(rows.chunks[i].from);
    chunks[i].to = std::move(rows.chunks[i].to);
    if constexpr (std::is_empty_v<E>) {
      chunks[i].value.resize(chunks[i].from.size());
    } else {
      chunks[i].value = values.costs[i].take<E>(scale);
    }
  }
  co_return co_await detail::build_ranked(peer, std::move(chunks), std::move(rows.vertices),
                                          direction);
}

/// Builds with the narrowest edge values in which no sum of costs can overflow.
Rounds<AnyShard> build_with_costs(Peer& peer, LinkRows& rows, LinkValues& values,
                                  Direction direction, NetworkFacts& facts) {
  CostRange own;
  for (const CostColumn& column : values.costs) own += column.range();
  const CostRange range = co_await peer.sum(own);
  const auto largest = static_cast<std::uint64_t>(range.largest);
  facts.scale = range.scale;
  if (range.exact && largest <= std::numeric_limits<std::uint32_t>::max()) {
    co_return co_await build_as<std::uint32_t>(peer, rows, values, range.scale, direction);
  }
  if (range.exact && largest < (std::uint64_t{1} << 62) / rows.total) {
    co_return co_await build_as<std::int64_t>(peer, rows, values, range.scale, direction);
  }
  facts.scale = std::nullopt;
  co_return co_await build_as<double>(peer, rows, values, 0, direction);
}

Rounds<Loaded> load_partition(Peer& peer, const LinkSource& source,
                              std::optional<Direction> stated) {
  LinkValues values;
  const OtherColumns others = collect_into(values, source);
  LinkRows rows = co_await read_link_rows(peer, source, others);

  Loaded loaded;
  NetworkFacts& facts = loaded.facts;
  const Direction direction = stated.value_or(Direction::directed);
  if (!stated) facts.direction_in_doubt = !co_await look_directed(peer, rows);
  if (peer.index() == 0) peer.publish(event::LoopStep{.loop = std::string(Network::rows_read)});

  loaded.links =
      std::make_shared<const LinkNames>(static_cast<LinkId>(rows.first), std::move(values.names));
  if (source.reads(LinkSource::cost)) {
    loaded.shard = co_await build_with_costs(peer, rows, values, direction, facts);
  } else {
    loaded.shard = co_await build_as<None>(peer, rows, values, 0, direction);
  }
  facts.cost_type = static_cast<std::uint8_t>(loaded.shard.index());
  co_return std::move(loaded);
}

template <std::size_t Type = 0>
Network::AnyGraph graph_of(const Dataset<Loaded>& loaded, std::size_t type) {
  if constexpr (Type + 1 < std::variant_size_v<AnyShard>) {
    if (type != Type) return graph_of<Type + 1>(loaded, type);
  }
  return Network::AnyGraph(std::in_place_index<Type>, loaded.map([](const Loaded& part) {
    return std::get<Type>(part.shard);
  }));
}

}  // namespace

Network::Network(std::shared_ptr<const LinkSource> source, NetworkOptions options,
                 NetworkFacts facts, AnyGraph graph, Dataset<SharedNames> links)
    : name_(source->table.source.name),
      source_(std::move(source)),
      options_(std::move(options)),
      facts_(facts),
      graph_(std::move(graph)),
      links_(std::move(links)) {}

Network Network::load(Context& context, const std::string& path, const NetworkOptions& options) {
  std::optional<Network> network = load_built(context, path, options);
  if (!network) {
    LinkSource source = plan_network(context, path, options);
    for (const std::string& notice : source.table.notices) context.publish(event::Notice{notice});
    network = build(context, std::move(source), options);
  }
  if (options.weight.empty() && !network->source_->reads(LinkSource::cost))
    context.publish(event::Notice{path + std::string(no_costs_notice)});
  return std::move(*network);
}

Network Network::of(Context& context, const Broadcast<LinkTable>& links,
                    const NetworkOptions& options) {
  return build(context, plan_memory(links, options.weight), options);
}

Network Network::build(Context& context, LinkSource source, const NetworkOptions& options) {
  const auto stated = stated_direction(source, options);
  const int wanted = options.partitions != 0 ? options.partitions : context.default_partitions();
  const auto loaded =
      resident_loop(context, loop_width(context, wanted), fn<load_partition>, source, stated)
          .set_name("graph loading");
  NetworkFacts facts;
  try {
    facts = loaded.map([](const Loaded& part) { return part.facts; }).collect().front();
  } catch (const InputError& error) {
    if (stops_at_negative_cost(source)) throw NegativeCostError(error.what());
    throw;
  }
  return {std::make_shared<const LinkSource>(std::move(source)), options, facts,
          graph_of(loaded, facts.cost_type),
          loaded.map([](const Loaded& part) { return part.links; })};
}

Network::AnyGraph Network::graph_from(const Id& start) const {
  if (source_->format != LinkFormat::whole || !std::ranges::contains(source_->atlas->zones, 1))
    return graph_;
  LinkSource source = *source_;
  source.origin = source.atlas->require(start);
  return build(links_.context(), std::move(source), options_).graph_;
}

}  // namespace hibana::graph
