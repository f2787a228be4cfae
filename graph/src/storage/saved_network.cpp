// The files of a network's folder. Stored folders depend on every line of this.

#include <algorithm>
#include <ranges>

#include "formats/link_lengths.hpp"
#include "formats/memory_source.hpp"
#include "formats/recognise.hpp"
#include "formats/saved.hpp"
#include "formats/whole/rows.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::graph {
namespace {

using hibana::detail::ByteSink;

constexpr const char* facts_shape = "network";
constexpr const char* links_shape = "links";

void write_draft(BinaryWriter& out, const AtlasDraft& draft) {
  write_ids(out, draft.ids);
  write_ids(out, draft.labels);
  write_binary(out, draft.positions);
  write_binary(out, draft.zones);
  write_binary(out, draft.from);
  write_binary(out, draft.to);
  out.count(draft.costs.size());
  for (const Decimal& cost : draft.costs) {
    out.count(zigzag(cost.mantissa));
    out.count((2 * zigzag(cost.scale)) + (cost.rounded ? 1 : 0));
  }
  write_binary(out, draft.capacities);
  write_ids(out, draft.link_names);
  write_binary(out, draft.memberships);
}

AtlasDraft read_draft(BinaryReader& in) {
  AtlasDraft draft;
  const auto read = [&]<class Column>(Column& column) { column = read_binary<Column>(in); };
  draft.ids = read_ids(in);
  draft.labels = read_ids(in);
  read(draft.positions);
  read(draft.zones);
  read(draft.from);
  read(draft.to);
  draft.costs.resize(in.length());
  for (Decimal& cost : draft.costs) {
    cost.mantissa = unzigzag(in.count());
    const std::uint64_t code = in.count();
    if (cost.mantissa == INT64_MIN || !is_cost_scale(unzigzag(code / 2))) in.fail();
    cost.scale = static_cast<std::int32_t>(unzigzag(code / 2));
    cost.rounded = code % 2 == 1;
  }
  read(draft.capacities);
  draft.link_names = read_ids(in);
  read(draft.memberships);
  return draft;
}

bool all_distinct(const IdList& ids) {
  const Array<std::uint32_t> order = ids.natural_order();
  return std::ranges::adjacent_find(order, {}, [&](auto at) { return ids[at]; }) == order.end();
}

bool columns_fit(const AtlasDraft& draft, const SavedFacts& facts) {
  const std::size_t links = draft.from.size();
  const auto by_vertex = [&](const auto& column) {
    return column.empty() || (!facts.in_parts && column.size() == draft.ids.size());
  };
  const auto are_vertices = [&](const Array<std::uint32_t>& ends) {
    return ends.size() == links && (links == 0 || std::ranges::max(ends) < draft.ids.size());
  };
  return by_vertex(draft.labels) && by_vertex(draft.positions) && by_vertex(draft.zones) &&
         (facts.in_parts || all_distinct(draft.ids)) && are_vertices(draft.from) &&
         are_vertices(draft.to) && draft.costs.size() == (facts.has_costs ? links : 0) &&
         draft.link_names.size() == (facts.has_names ? links : 0) &&
         (draft.capacities.empty() || draft.capacities.size() == links) &&
         std::ranges::all_of(draft.memberships | std::views::values,
                             [&](LinkId link) { return link < links; });
}

bool facts_fit(const SavedFacts& facts, std::size_t parts) {
  const auto is_known = [](Direction direction) {
    return direction == Direction::directed || direction == Direction::undirected;
  };
  const auto& built = facts.built;
  return (facts.in_parts || parts == 1) && (!facts.direction || is_known(*facts.direction)) &&
         (!built || (is_known(built->direction) && is_cost_scale(built->scale.value_or(0))));
}

/// A bound from the files' sizes alone.
std::uint64_t most_links(const std::vector<BinaryFile>& files) {
  std::uint64_t bytes = 0;
  for (const BinaryFile& file : files) bytes += look_at(file.path).value_or(FileFacts()).size;
  return bytes / (2 * sizeof(std::uint32_t));
}

void write_part(ByteSink file, const hibana::detail::BinaryHeading& heading, std::uint64_t stamp,
                auto write) {
  BinaryWriter out(heading, file);
  write_stamp(out, stamp);
  write(out);
  out.finish();
}

void write_here(const std::string& path, const char* shape, std::uint64_t stamp, auto write) {
  file_system_for(path).make_folder(parent_of(path));
  OutputFile file(path);
  write_part([&](std::string_view bytes) { file.write(bytes); }, {shape, 0, 1}, stamp, write);
  file.close();
}

void write_rows(hibana::detail::Task& task, ByteSink file, const LinkSource& source,
                std::uint64_t stamp) {
  const auto part = static_cast<std::size_t>(task.partition());
  const auto parts = static_cast<std::size_t>(task.partitions());
  write_part(file, {links_shape, part, parts}, stamp,
             [&](BinaryWriter& out) { write_draft(out, draft_of_part(source, part, parts)); });
}

void save_whole(const AtlasDraft& draft, SavedNetwork& saved) {
  saved.facts.has_costs = !draft.costs.empty();
  saved.facts.has_names = !draft.link_names.empty();
  write_here(join_path(saved.folder, saved_links) + "/part-00000", links_shape, saved.stamp,
             [&](BinaryWriter& out) { write_draft(out, draft); });
}

bool is_mark(const TextFile& file) { return base_name(file.path) == saved_mark; }

}  // namespace

bool is_saved(const TextSource& text) { return std::ranges::any_of(text.files, is_mark); }

SavedNetwork open_saved(const TextSource& text) {
  const std::string folder = parent_of(std::ranges::find_if(text.files, is_mark)->path);
  if (text.files.size() > 1 && !is_same_place(text.name, folder)) {
    throw InputError(text.name +
                     ": names other files beside a saved network; name its folder alone");
  }
  SavedNetwork saved{.folder = folder};
  const std::string facts = join_path(folder, saved_facts);
  BinaryReader in({facts, facts}, facts_shape);
  saved.stamp = read_stamp(in);
  saved.facts = read_binary<SavedFacts>(in);
  saved.links = hibana::detail::plan_binary(join_path(folder, saved_links), links_shape);
  if (in.more() || !facts_fit(saved.facts, saved.links.size())) in.fail();
  check_declared_vertices(text.name, saved.facts.declared_vertices, most_links(saved.links));
  return saved;
}

void SavedNetwork::for_each_draft(int part, int parts,
                                  const std::function<void(AtlasDraft)>& visit) const {
  const auto [first, end] =
      hibana::detail::Dependency().range(part, parts, static_cast<int>(links.size()));
  for (int file = first; file < end; ++file) {
    BinaryReader in(links[file], links_shape);
    require_stamp(in, stamp);
    AtlasDraft draft = read_draft(in);
    if (in.more() || !columns_fit(draft, facts)) in.fail();
    visit(std::move(draft));
  }
}

void save_links(Context& context, const TextSource& text, const NetworkOptions& options,
                int partitions, SavedNetwork& saved) {
  const AtlasOptions reading{
      .direction = options.direction, .weight = options.weight, .table = options.table};
  Notices shown_already;
  NetworkFile file{text, reading, shown_already};
  const std::string links = join_path(saved.folder, saved_links);
  SavedFacts& facts = saved.facts;
  facts.weight = options.weight;
  if (read_whole(file)) {
    if (file.draft.costs.empty() && options.weight == "km") measure_links(file.draft);
    save_whole(file.draft, saved);
  } else {
    LinkSource source = plan_links(text, options.weight, options.table);
    set_bad_rows_aside(source.table);
    file.direction = source.direction;
    facts.has_costs = source.reads(LinkSource::cost);
    if (facts.has_costs)
      file.cost_name = source.table.label(*source.table.columns[LinkSource::cost].field);
    facts.has_names = source.reads(LinkSource::name);
    facts.in_parts = true;
    facts.declared_vertices = source.declared_vertices;
    hibana::detail::save_parts(
        context.range(0, partitions).node(), "save links", links,
        hibana::detail::WritePart::bind(fn<write_rows>, source, saved.stamp));
  }
  facts.cost_name = file.cost_name;
  facts.direction = agreed_direction(text.name, file.direction, options.direction);
}

void save_links(const LinkTable& links, std::optional<Direction> direction, SavedNetwork& saved) {
  save_whole(draft_of(links), saved);
  saved.facts.cost_name = links.cost_name;
  saved.facts.direction = direction;
}

void save_facts(const SavedNetwork& saved) {
  write_here(join_path(saved.folder, saved_facts), facts_shape, saved.stamp,
             [&](BinaryWriter& out) { write_binary(out, saved.facts); });
  OutputFile mark(join_path(saved.folder, saved_mark));
  mark.write("# This folder is a network that Hibana saved. Give the folder as GRAPH.\n");
  mark.close();
}

}  // namespace hibana::graph
