// METIS: a line for each vertex, from 1, so a blank line is an isolated vertex. Each edge is listed
// at both its ends. The three digits of FLAGS say which of the parts in brackets are there.
//
//     VERTICES EDGES [FLAGS [WEIGHTS_OF_A_VERTEX]]
//     [SIZE] [WEIGHT...] NEIGHBOUR [COST] NEIGHBOUR [COST]...

#include <algorithm>

#include "formats/whole/readers.hpp"

namespace hibana::graph {
namespace {

struct Header {
  Place place;
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  std::uint64_t leading_words = 0;
  bool has_costs = false;
};

Header read_header(const Line& line) {
  line.require_words(2, 4, "a METIS header, VERTICES EDGES [FLAGS]");
  const Words words = line.words;
  const std::uint64_t flags = words.size() > 2 ? line.count(words[2], "the format") : 0;
  if (flags > 111 || flags % 10 > 1 || flags / 10 % 10 > 1) {
    line.fail("the format " + excerpt(words[2]) + " is not up to three digits of 0 or 1");
  }
  const std::uint64_t weights = words.size() > 3 ? line.count(words[3], "the count of weights") : 1;
  return {static_cast<const Place&>(line), line.count(words[0], "the count of vertices"),
          line.count(words[1], "the count of edges"), (flags / 100) + (flags / 10 % 10 * weights),
          flags % 10 == 1};
}

/// An edge as one of its ends lists it.
struct Mention {
  std::uint32_t low;
  std::uint32_t high;
  double cost;

  auto operator<=>(const Mention&) const = default;
};

void require_both_ends(std::vector<Mention>& by_low, std::vector<Mention>& by_high,
                       const std::vector<std::uint64_t>& lines, Place place) {
  std::ranges::sort(by_low);
  std::ranges::sort(by_high);
  const auto [low, high] = std::ranges::mismatch(by_low, by_high);
  if (low == by_low.end() && high == by_high.end()) return;
  const bool at_low = high == by_high.end() || (low != by_low.end() && *low < *high);
  const auto [own, other] =
      at_low ? std::pair(low->low, low->high) : std::pair(high->high, high->low);
  place.line = lines[own];
  place.fail("vertex " + std::to_string(own + 1) + " lists " + std::to_string(other + 1) +
             ", but line " + std::to_string(lines[other]) + " does not list the same edge back");
}

}  // namespace

void read_metis(NetworkFile& file) {
  file.format = "METIS";
  file.direction = Direction::undirected;
  AtlasDraft& draft = file.draft;
  std::optional<Header> header;
  bool reads_costs = false;
  std::vector<std::uint64_t> lines;
  std::vector<Mention> by_low;
  std::vector<Mention> by_high;
  for_each_line(file.text, [&](const Line& line) {
    const Words words = line.words;
    if (words.empty() ? !header || lines.size() == header->vertices : line.is_idle('%')) return;
    if (!header) {
      header = read_header(line);
      reads_costs = file.reads_sole_cost(header->has_costs, "weight");
      return;
    }
    if (lines.size() == header->vertices)
      line.fail("this line is past the " + std::to_string(lines.size()) +
                " vertices of the METIS header");
    const auto own = static_cast<std::uint32_t>(lines.size());
    lines.push_back(line.line);
    const std::size_t stride = header->has_costs ? 2 : 1;
    if (words.size() < header->leading_words ||
        (words.size() - header->leading_words) % stride != 0) {
      line.fail("a weight that the header promises is missing");
    }
    for (std::size_t at = header->leading_words; at < words.size(); at += stride) {
      const std::uint32_t other = line.vertex(words[at], 1, header->vertices);
      const Decimal cost = header->has_costs ? line.number(words[at + 1], "cost") : Decimal{1};
      if (other == own)
        line.fail("vertex " + excerpt(words[at]) + " lists itself, which METIS forbids");
      (own < other ? by_low : by_high)
          .push_back({std::min(own, other), std::max(own, other), cost.to_double()});
      if (other < own) continue;
      draft.from.push_back(own);
      draft.to.push_back(other);
      if (reads_costs) draft.costs.push_back(cost);
    }
  });
  if (!header) file.place().fail("there are no links");
  // Editors drop blank lines from the end, which loses nothing if all the edges are there.
  if (draft.from.size() != header->edges || header->leading_words > 0 ||
      std::ranges::any_of(draft.to, [&](std::uint32_t to) { return to >= lines.size(); })) {
    header->place.expect(header->vertices, lines.size(), "vertices");
  }
  require_both_ends(by_low, by_high, lines, file.place());
  header->place.expect(header->edges, draft.from.size(), "edges");
  file.number_vertices(header->place, header->vertices);
}

}  // namespace hibana::graph
