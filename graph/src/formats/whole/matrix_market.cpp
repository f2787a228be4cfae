// Matrix Market: the entry in row I and column J is a link from I to J.
//
//     %%MatrixMarket matrix coordinate real|integer|pattern general|symmetric
//     ROWS COLUMNS ENTRIES
//     I J [VALUE]

#include <algorithm>
#include <array>

#include "formats/whole/readers.hpp"

namespace hibana::graph {
namespace {

/// Returns whether entries have values.
bool read_banner(const Line& line, NetworkFile& file) {
  line.require_words(5, 5, "%%MatrixMarket matrix coordinate FIELD SYMMETRY");
  constexpr std::array fields = {"real", "double", "integer", "unsignedinteger", "pattern"};
  const std::string field = name_key(line.words[3]);
  const std::string symmetry = name_key(line.words[4]);
  if (name_key(line.words[2]) == "array") {
    line.fail("a dense matrix cannot tell a cost of 0 from no link; save it as a sparse one");
  }
  if (name_key(line.words[2]) != "coordinate" || !std::ranges::contains(fields, field) ||
      (symmetry != "general" && symmetry != "symmetric")) {
    line.fail(
        "a graph is a coordinate matrix that is real, integer or pattern, and general or "
        "symmetric");
  }
  file.direction = symmetry == "general" ? Direction::directed : Direction::undirected;
  return field != "pattern";
}

}  // namespace

bool is_matrix_market_banner(std::string_view word) {
  return word.starts_with('%') && name_key(word).starts_with("matrixmarket");
}

void read_matrix_market(NetworkFile& file) {
  file.format = "Matrix Market";
  AtlasDraft& draft = file.draft;
  bool has_values = false;
  bool reads_values = false;
  std::optional<Place> sizes;
  std::uint64_t vertices = 0;
  std::uint64_t entries = 0;
  for_each_line(file.text, [&](const Line& line) {
    const Words words = line.words;
    if (!file.direction && !words.empty() && is_matrix_market_banner(words[0])) {
      has_values = read_banner(line, file);
      reads_values = file.reads_sole_cost(has_values, "value");
    }
    if (!file.direction || line.is_idle('%')) return;
    if (!sizes) {
      line.require_words(3, 3, "the counts of rows, columns and entries");
      sizes = static_cast<const Place&>(line);
      vertices = line.count(words[0], "the count of rows");
      entries = line.count(words[2], "the count of entries");
      if (line.count(words[1], "the count of columns") != vertices)
        line.fail("the matrix of a graph must be square");
      return;
    }
    const std::size_t width = has_values ? 3 : 2;
    line.require_words(width, width, has_values ? "ROW COLUMN VALUE" : "ROW COLUMN");
    draft.from.push_back(line.vertex(words[0], 1, vertices));
    draft.to.push_back(line.vertex(words[1], 1, vertices));
    if (reads_values) draft.costs.push_back(line.number(words[2], "cost"));
  });
  if (!sizes) file.place().fail("the line of sizes is missing; the file may be cut off");
  sizes->expect(entries, draft.from.size(), "entries");
  file.number_vertices(*sizes, vertices);
}

}  // namespace hibana::graph
