// Saving a network, and loading it without building it.

#include "hibana/graph/network/save.hpp"

#include <algorithm>
#include <array>

#include "formats/link_rows.hpp"
#include "formats/recognise.hpp"
#include "formats/saved.hpp"
#include "formats/whole_source.hpp"
#include "hibana/graph/network.hpp"
#include "hibana/graph/network/negative_costs.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/loop/width.hpp"

namespace hibana::graph {
namespace {

using detail::LinkNames;

/// The stored shape and the size of each type of `Network::AnyGraph`'s edge values.
const auto& cost_types() {
  using operators::graph_shape;
  static const std::array<std::pair<std::string, std::uint8_t>, 4> types{
      {{graph_shape<None, None>(), 0},
       {graph_shape<None, std::uint32_t>(), 4},
       {graph_shape<None, std::int64_t>(), 8},
       {graph_shape<None, double>(), 8}}};
  return types;
}

Network::AnyGraph load_as(std::uint8_t type, Context& context, const operators::SavedGraph& saved,
                          int partitions) {
  using operators::load_graph;
  switch (type) {
    case 0:
      return load_graph<None, None>(context, saved, partitions);
    case 1:
      return load_graph<None, std::uint32_t>(context, saved, partitions);
    case 2:
      return load_graph<None, std::int64_t>(context, saved, partitions);
    default:
      return load_graph<None, double>(context, saved, partitions);
  }
}

Rounds<std::shared_ptr<const LinkNames>> load_names(Peer& peer, const SavedNetwork& saved) {
  LinkNames own;
  if (saved.facts.has_names) {
    saved.for_each_draft(peer.index(), peer.count(), [&](const AtlasDraft& draft) {
      for (std::size_t i = 0; i < draft.link_names.size(); ++i)
        own.names.push_back(draft.link_names[i]);
    });
  }
  own.first = (co_await detail::count_rows(peer, own.names.size())).first;
  co_return std::make_shared<const LinkNames>(std::move(own));
}

/// Passes `if_exists` on, unless that would replace anything but a saved network. An empty
/// folder may always be used.
IfExists only_own(const std::string& folder, IfExists if_exists) {
  if (!is_folder(folder)) return if_exists;
  const auto entries = entries_of(folder);
  if (entries.empty()) return IfExists::replace;
  if (if_exists == IfExists::refuse) return if_exists;
  for (const FileFacts& entry : entries) {
    const std::string name = base_name(entry.path);
    if (!std::ranges::contains(std::array{saved_mark, saved_facts, saved_links, saved_graph},
                               name)) {
      throw InputError(folder + ": holds " + excerpt(name) +
                       ", which is no part of a saved network; choose another folder");
    }
  }
  return if_exists;
}

}  // namespace

std::optional<Network> Network::load_built(Context& context, const std::string& path,
                                           const NetworkOptions& options) {
  const TextSource text = plan_graph_text(path, options.table.encoding);
  if (!is_saved(text)) return std::nullopt;
  const SavedNetwork saved = open_saved(text);
  auto source = plan_saved(saved, text, options.weight);
  const auto& built = saved.facts.built;
  if (!source || !built || built->cost_type >= cost_types().size()) return std::nullopt;
  const auto stated = stated_direction(*source, options);
  const Direction direction = stated.value_or(Direction::directed);
  const bool with_costs = source->reads(LinkSource::cost);
  if (direction != built->direction || (with_costs && built->cost_type == 0)) return std::nullopt;

  const auto& [shape, size] = cost_types()[built->cost_type];
  auto parts = operators::plan_saved_graph(join_path(saved.folder, saved_graph), shape);
  parts.stamp = saved.stamp;
  detail::NetworkFacts facts{.direction_in_doubt = built->direction_in_doubt && !stated};
  if (with_costs) {
    facts.scale = built->scale;
    facts.cost_type = built->cost_type;
  } else {
    parts.skipped_bytes = size;
  }
  const int partitions = loop_width(
      context, options.partitions != 0 ? options.partitions : context.default_partitions());
  AnyGraph graph = load_as(facts.cost_type, context, parts, partitions);
  std::visit([](const auto& typed) { typed.compute(); }, graph);
  return Network(std::make_shared<const LinkSource>(std::move(*source)), options, facts,
                 std::move(graph), resident_loop(context, partitions, fn<load_names>, saved));
}

void Network::fill(AtomicFolder& folder, const NetworkOptions& options) const {
  SavedNetwork saved{.folder = folder.staging(), .stamp = operators::new_stamp()};
  if (source_->format == LinkFormat::memory) {
    save_links(*source_->links, options.direction, saved);
  } else {
    const TextSource text = plan_input(name_, options.table.encoding);
    if (!std::ranges::equal(text.files, source_->table.source.files, {}, &TextFile::version,
                            &TextFile::version)) {
      throw InputError(name_ + ": has changed since it was loaded; load it again to save it");
    }
    save_links(links_.context(), text, options, links_.partitions(), saved);
  }

  // Labels and zones are looked up in an atlas, from which the graph is then built.
  const bool needs_atlas =
      source_->format == LinkFormat::whole && (!source_->atlas->vertices.aliases.empty() ||
                                               std::ranges::contains(source_->atlas->zones, 1));
  const auto save_built = [&](const auto& graph) {
    operators::save_graph(graph, join_path(saved.folder, saved_graph), saved.stamp);
    saved.facts.built = {graph.summary().direction, facts_.cost_type, facts_.scale,
                         facts_.direction_in_doubt};
  };
  if (!needs_atlas) std::visit(save_built, graph_);
  save_facts(saved);
  folder.commit();
}

void Network::save(const std::string& folder, IfExists if_exists) const {
  AtomicFolder output(folder, only_own(folder, if_exists));
  fill(output, options_);
}

GraphSummary save_network(Context& context, const std::string& path, const std::string& folder,
                          const NetworkOptions& options, IfExists if_exists) {
  AtomicFolder output(folder, only_own(folder, if_exists));
  const Network network = [&] {
    try {
      return Network::load(context, path, options);
    } catch (const NegativeCostError&) {
      LinkSource source = plan_network(context, path, options);
      source.table.columns[LinkSource::cost].kind = CellKind::unread;
      return Network::build(context, std::move(source), options);
    }
  }();
  network.fill(output, options);
  return std::visit([](const auto& graph) { return graph.summary(); }, network.graph());
}

}  // namespace hibana::graph
