// Tells formats apart by their first lines, and by name only where content cannot.

#include "formats/recognise.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "formats/saved.hpp"
#include "formats/whole/readers.hpp"
#include "formats/whole/xml.hpp"
#include "hibana/errors.hpp"
#include "hibana/graph/index.hpp"
#include "hibana/text.hpp"

namespace hibana::graph {
namespace {

using NetworkReader = void (*)(NetworkFile&);

struct Head {
  /// The lines that are no comments: one space between words, cut if long.
  std::string text;
  bool matrix_market = false;
  /// For lines that all hold whole numbers alone: their widths, and whether their first ascend.
  std::set<std::size_t> widths;
  bool ascending = true;

  [[nodiscard]] bool starts(std::initializer_list<std::string_view> starts) const {
    return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
  }
};

bool is_named(const TextSource& text, std::string_view ending) {
  const std::string& name = text.files[0].name;
  return name.ends_with(ending) || name.ends_with(std::string(ending) + ".gz") ||
         name.ends_with(std::string(ending) + ".zst");
}

constexpr std::size_t most_bytes = 1024;  // Of a line, to judge it by.

/// `text` for a look at its head, which must not hold a huge line.
TextSource for_a_look(TextSource text) {
  text.longest_line = 1U << 24U;
  return text;
}

/// As `read_head`, but the first line that is too long is cut, and is the last.
void skim(const TextSource& text, const std::function<bool(std::string_view)>& visit) {
  std::uint64_t next = text.files[0].start;
  try {
    read_head(for_a_look(text), 0, [&](const NumberedLine& line) {
      next = line.end;
      return visit(line.text);
    });
  } catch (const LongLine&) {
    visit(read_bytes(text.files[0], next, most_bytes));
  }
}

Head head_of(const TextSource& text) {
  constexpr std::size_t most_lines = 200;
  Head head;
  std::size_t lines = 0;
  bool numbers = true;
  std::int64_t last = -1;
  skim(text, [&](std::string_view line) {
    const std::vector<std::string> words = split(line.substr(0, most_bytes));
    if (words.empty()) return true;
    head.matrix_market |= lines == 0 && is_matrix_market_banner(words[0]);
    if (std::string_view("#%~").contains(words[0][0])) return true;
    for (const std::string& word : words) {
      (head.text += word) += ' ';
      numbers = numbers && word.find_first_not_of("0123456789") == std::string::npos;
    }
    head.text.back() = '\n';
    head.widths.insert(words.size());
    const std::int64_t leader = canonical_number(words[0]).value_or(-1);
    head.ascending &= std::exchange(last, leader) < leader;
    return ++lines < most_lines;
  });
  if (!numbers) head.widths.clear();
  return head;
}

bool is_counted(const Head& head, std::string_view section) {
  return head.text.starts_with(section) &&
         canonical_number(head.text.substr(section.size(), head.text.find('\n') - section.size()));
}

void read_xml_network(NetworkFile& file) {
  const XmlElement root = parse_xml(file.text);
  if (root.name == "graphml") return read_graphml(root, file);
  if (root.name == "network") return read_sndlib_xml(root, file);
  root.place.fail("XML with the root " + excerpt(root.name) +
                  " is neither GraphML nor SNDlib; export the graph as GraphML");
}

/// A format with a mark of its own. It may hold a network, demands or both.
struct Format {
  NetworkReader network = nullptr;
  void (*demands)(DemandList&) = nullptr;
};

std::optional<Format> marked_format(const Head& head) {
  if (head.matrix_market) return Format{read_matrix_market};
  if (head.starts({"?SNDlib", "NODES (\n", "META (\n"}))
    return Format{read_sndlib, read_sndlib_demands};
  if (is_counted(head, "NODES ")) return Format{read_repetita};
  if (is_counted(head, "DEMANDS ")) return Format{nullptr, read_repetita_demands};
  if (head.starts({"<NUMBER OF ", "<FIRST THRU ", "<TOTAL OD ", "<END OF METADATA"})) {
    if (head.text.contains("<NUMBER OF LINKS>") || head.text.contains("<NUMBER OF NODES>")) {
      return Format{read_tntp};
    }
    return Format{nullptr, read_tntp_trips};
  }
  if (head.starts({"<?xml", "<!--", "<!DOCTYPE", "<graphml", "<gexf", "<network ", "<network>"})) {
    return Format{read_xml_network, read_sndlib_xml_demands};
  }
  // What is no JSON at its start, such as a comment, is best explained by the JSON reader.
  if (head.starts({"{\"", "{ \"", "{\n"}) ||
      (head.starts({"//", "/*", "```"}) && head.text.contains("\n{")))
    return Format{read_node_link, read_node_link_demands};
  const auto opens_graph = [&](const char* opening) { return head.text.contains(opening); };
  if (head.starts({"graph", "Creator", "creator", "Version ", "version ", "comment "}) &&
      std::ranges::any_of(std::array{"graph [", "graph\n[", "graph["}, opens_graph)) {
    return Format{read_gml};
  }
  return std::nullopt;
}

void refuse_unread_formats(const Head& head, const NetworkFile& file) {
  if (head.starts({"*Vertices", "*vertices", "*Network ", "*network ", "digraph ", "graph {",
                   "strict digraph ", "strict graph ", "/* Created by igraph"})) {
    file.place().fail(std::string(head.starts({"*"}) ? "Pajek" : "DOT") +
                      " files are not supported; save the links as a table of start, end and cost");
  }
  if (is_named(file.text, ".tntp") && name_key(head.text).starts_with("nodexy")) {
    file.place().fail("the file holds coordinates; the network is in the one that ends _net.tntp");
  }
}

/// METIS has no mark, but few other files keep all its rules.
bool passes_as_metis(const TextSource& text) {
  const AtlasOptions options;
  Notices notices;
  NetworkFile trial{text, options, notices};
  try {
    read_metis(trial);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

NetworkReader unmarked_reader(const Head& head, const NetworkFile& file) {
  const TextSource& text = file.text;
  if (file.options.weight == "km" && plan_dimacs(for_a_look(text), "hops"))
    return read_dimacs_with_coordinates;
  if (file.sibling(".e", ".v") || file.sibling(".v", ".e") || file.sibling(".properties", ".e")) {
    return read_graphalytics;
  }
  const bool counts_first =
      !head.text.empty() && canonical_number(head.text.substr(0, head.text.find(' ')));
  if (counts_first && (is_named(text, ".graph") || is_named(text, ".metis"))) return read_metis;
  if (head.widths.size() > 1 && passes_as_metis(text)) return read_metis;
  // Two widths are more likely an edge list with a field missing.
  return head.widths.size() > 2 && head.ascending ? read_adjacency_list : nullptr;
}

void require_one_file(const TextSource& text) {
  if (text.files.size() == 1) return;
  throw InputError(text.name + ": only tables can be read in parts, and " + text.files[0].name +
                   " is no table; name one file");
}

}  // namespace

TextSource plan_graph_text(const std::string& path, const std::string& encoding) {
  if (RouteIndex::is_in(path)) {
    throw InputError(path + ": this is a route index; give the network that it was built from");
  }
  return plan_input(path, encoding);
}

void require_no_table_options(const TextSource& text, const TableOptions& options) {
  if (!options.separator && !options.header && options.columns.empty() && options.rejects.empty())
    return;
  throw InputError(text.name +
                   ": this is no table, so it has no separator, header, columns or rows to skip");
}

bool read_whole(NetworkFile& file) {
  if (file.text.files.empty() || file.text.is_parquet()) return false;
  const TableOptions& asked = file.options.table;
  if (is_saved(file.text)) {
    read_saved(file);
    return true;
  }
  const Head head = head_of(file.text);
  const auto format = marked_format(head);
  if (!format && (asked.separator || asked.header)) return false;
  if (format && format->network == nullptr) file.place().fail("the file holds demands, not links");
  if (!format) refuse_unread_formats(head, file);
  const auto read = format ? format->network : unmarked_reader(head, file);
  if (read == nullptr) return false;
  require_one_file(file.text);
  require_no_table_options(file.text, asked);
  read(file);
  return true;
}

void read_demands(DemandList& list) {
  if (is_saved(list.text))
    throw InputError(list.text.name + ": a saved network holds no demands; name their file");
  const bool has_lines = !list.text.files.empty() && !list.text.is_parquet();
  const auto format = has_lines ? marked_format(head_of(list.text)) : std::nullopt;
  if (!format) return read_demand_table(list);
  require_one_file(list.text);
  require_no_table_options(list.text, list.options);
  if (format->demands != nullptr) format->demands(list);
  if (list.demands.empty()) throw InputError(list.text.name + ": the file holds no demands");
}

}  // namespace hibana::graph
