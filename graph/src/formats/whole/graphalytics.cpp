// LDBC Graphalytics. A data set is `NAME.v` with a vertex on each line, `NAME.e` with rows of
// `FROM TO [COST]` and perhaps `NAME.properties`. Its test graphs are adjacency lists.

#include <filesystem>

#include "formats/whole/attributed_graph.hpp"
#include "formats/whole/readers.hpp"
#include "hibana/errors.hpp"

namespace hibana::graph {
namespace {

std::optional<TextSource> part(const NetworkFile& file, std::string_view ending) {
  for (const char* own : {".e", ".v", ".properties"}) {
    if (auto found = file.sibling(own, ending)) return found;
  }
  return std::nullopt;
}

std::uint32_t position_of(IdEncoder& ids, IdView id) {
  return ids.intern(id) - IdEncoder::first_interned;
}

/// Adds the vertices that no edge names, and requires those that edges do.
void read_vertices(const TextSource& text, AtlasDraft& draft) {
  IdEncoder ids;
  for (std::size_t i = 0; i < draft.ids.size(); ++i) position_of(ids, draft.ids[i]);
  std::vector<bool> listed(draft.ids.size());
  for_each_line(text, [&](const Line& line) {
    if (line.is_idle('#')) return;
    const std::uint32_t vertex = position_of(ids, IdView(line.words[0]));
    if (vertex < listed.size()) listed[vertex] = true;
  });
  for (std::size_t i = 0; i < listed.size(); ++i) {
    if (!listed[i])
      Place{text.name}.fail("vertex " + excerpt(draft.ids[i].str()) +
                            " has an edge but is not listed");
  }
  draft.ids = ids.take_interned();
}

void read_properties(const TextSource& text, NetworkFile& file) {
  const auto read = [&](const Line& line) {
    if (line.is_idle('#') || line.words.size() != 2) return;
    const std::string_view key = line.words[0];
    const std::string_view value = line.words[1];
    if (key.ends_with(".directed")) {
      file.direction = direction_if(line, value);
    } else if (key.ends_with(".meta.vertices")) {
      line.expect(line.count(value, "the count"), file.draft.ids.size(), "vertices");
    } else if (key.ends_with(".meta.edges")) {
      line.expect(line.count(value, "the count"), file.draft.from.size(), "edges");
    }
  };
  for_each_line(text, read, "=");
}

}  // namespace

void read_graphalytics(NetworkFile& file) {
  file.format = "Graphalytics";
  read_rows(plan_links(part(file, ".e").value(), file.options.weight), file);
  const auto vertices = part(file, ".v");
  if (!vertices) file.place().fail("the file of vertices, ending .v, is not beside it");
  read_vertices(*vertices, file.draft);
  if (const auto properties = part(file, ".properties")) read_properties(*properties, file);
}

void read_adjacency_list(NetworkFile& file) {
  file.format = "adjacency list";
  file.direction = Direction::directed;
  file.reads_sole_cost(false, "");
  file.notices.push_back(
      file.text.name +
      ": the rows differ in length, so each is read as a vertex and its neighbours");
  IdEncoder ids;
  std::optional<std::uint64_t> last;
  std::size_t leaders = 0;
  for_each_line(file.text, [&](const Line& line) {
    if (line.is_idle('#') || line.is_idle('%')) return;
    const std::uint64_t leader = line.count(line.words[0], "vertex");
    if (std::exchange(last, leader) >= leader)
      line.fail("the vertices of an adjacency list must ascend");
    ++leaders;
    const std::uint32_t from = position_of(ids, IdView(line.words[0]));
    for (const std::string_view neighbour : line.words.subspan(1)) {
      const auto number = static_cast<std::int64_t>(line.count(neighbour, "vertex"));
      file.draft.from.push_back(from);
      file.draft.to.push_back(position_of(ids, IdView::of_number(number)));
    }
  });
  file.draft.ids = ids.take_interned();
  // A table of costs with a few short rows looks much the same. Graphalytics' own have no
  // extension.
  if (leaders < file.draft.ids.size() && std::filesystem::path(file.text.name).has_extension()) {
    throw InputError(file.text.name +
                     ": the rows differ in length; complete the short ones or, for an adjacency "
                     "list, give every vertex a line");
  }
}

}  // namespace hibana::graph
