// The DIMACS formats: `c` comments, one problem line, then a line for each link.
//
//     p sp VERTICES ARCS     a FROM TO COST     directed
//     p tw VERTICES EDGES    FROM TO            undirected, with no costs

#include <algorithm>
#include <array>
#include <ranges>

#include "formats/link_source.hpp"
#include "hibana/errors.hpp"
#include "hibana/text.hpp"

namespace hibana::graph {
namespace {

struct ProblemLine {
  std::vector<std::string> words;
  std::uint64_t number = 0;
  std::uint64_t end = 0;
};

std::optional<ProblemLine> find_problem_line(const TextSource& text) {
  ProblemLine found;
  read_head(text, 0, [&](const NumberedLine& line) {
    found = {split(std::string(line.text)), line.number, line.end};
    return found.words.empty() || found.words[0].starts_with('c');
  });
  // An edge list may well have a vertex called `p`.
  constexpr std::array problems = {"sp", "tw", "edge", "col", "max", "min", "asn", "aux"};
  if (found.words.size() < 4 || found.words[0] != "p" ||
      !std::ranges::contains(problems, found.words[1])) {
    return std::nullopt;
  }
  return found;
}

void read_counts(LinkSource& source, const ProblemLine& problem, const std::string& place) {
  const std::int64_t vertices = canonical_number(problem.words[2]).value_or(-1);
  const std::int64_t links = canonical_number(problem.words[3]).value_or(-1);
  if (vertices < 0 || links < 0 || problem.words.size() != 4) {
    throw InputError(place + ": the problem line must end with the counts of vertices and links");
  }
  source.declared_links = static_cast<std::uint64_t>(links);
  check_declared_vertices(place, static_cast<std::uint64_t>(vertices), source.declared_links);
  source.declared_vertices = static_cast<std::uint32_t>(vertices);
}

void lay_out(LinkSource& source, bool with_costs) {
  const bool arcs = source.format == LinkFormat::dimacs_arcs;
  const std::uint32_t first = arcs ? 1 : 0;
  TablePlan& table = source.table;
  table.dialect = {.separator = Separator::spaces, .comment_marks = "c"};
  table.width = arcs ? 4 : 2;
  table.columns.resize(LinkSource::tag + 1, {.role = {}, .kind = CellKind::unread, .field = {}});
  table.columns[LinkSource::start] = {"start", CellKind::id, first};
  table.columns[LinkSource::end] = {"end", CellKind::id, first + 1};
  if (arcs) table.columns[LinkSource::tag] = {"line type", CellKind::text, 0};
  if (arcs && with_costs) table.columns[LinkSource::cost] = {"cost", CellKind::number, 3};
}

}  // namespace

std::optional<LinkSource> plan_dimacs(const TextSource& text, const std::string& weight) {
  const auto problem = find_problem_line(text);
  if (!problem) return std::nullopt;
  const std::string place = text.files[0].name + ":" + std::to_string(problem->number);
  const std::string& kind = problem->words[1];
  if (kind != "sp" && kind != "tw") {
    throw InputError(place + ": of the DIMACS problems only sp and tw are supported, not " + kind);
  }
  if (!weight.empty() && weight != "hops") {
    throw InputError(text.name + ": a DIMACS file has no column " + excerpt(weight) +
                     "; drop --weight, or use --weight hops or km");
  }
  LinkSource source{.format = kind == "sp" ? LinkFormat::dimacs_arcs : LinkFormat::dimacs_edges};
  source.format_name = "DIMACS " + kind;
  source.direction = kind == "sp" ? Direction::directed : Direction::undirected;
  read_counts(source, *problem, place);
  source.table.source = text;
  source.table.source.files[0].start = problem->end;
  source.table.source.files[0].lines_before = problem->number;
  lay_out(source, weight.empty());
  return source;
}

std::optional<std::string> check_dimacs_rows(const LinkSource& source, const TableBatch& batch,
                                             const IdEncoder& ids) {
  if (source.format == LinkFormat::dimacs_arcs) {
    for (const std::string_view tag : batch.columns[LinkSource::tag].texts) {
      if (tag != "a") return "an arc starts with \"a\", not " + excerpt(tag);
    }
  }
  for (const auto column : {LinkSource::start, LinkSource::end}) {
    for (const std::uint32_t code : batch.columns[column].ids) {
      if (code == 0 || code > source.declared_vertices) {
        return "vertex " + excerpt(ids.decode(code).str()) + " is not a number from 1 to " +
               std::to_string(source.declared_vertices) + "; correct it or the problem line";
      }
    }
  }
  return std::nullopt;
}

void check_dimacs_count(const LinkSource& source, std::uint64_t links) {
  if (links == source.declared_links) return;
  const TextFile& file = source.table.source.files[0];
  throw InputError(file.name + ":" + std::to_string(file.lines_before) + ": declares " +
                   std::to_string(source.declared_links) + " links, but the file has " +
                   std::to_string(links) + "; copy it again or correct the problem line");
}

}  // namespace hibana::graph
