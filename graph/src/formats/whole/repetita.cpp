// REPETITA: counted sections, each with a line of headings. Nodes are known by position, from 0.
//
//     NODES N      label x y
//     EDGES N      label src dest weight bw delay     one row for each direction
//     DEMANDS N    label src dest bw                  in a file of its own

#include <algorithm>

#include "formats/whole/readers.hpp"

namespace hibana::graph {
namespace {

struct Section {
  std::string_view name;
  std::size_t width;
  std::string_view shape;
  std::function<void(const Line&)> row;
};

void read_sections(const TextSource& text, const std::vector<Section>& sections) {
  std::size_t opened = 0;
  Place opening{text.files[0].name};
  std::uint64_t declared = 0;
  std::uint64_t rows = 0;
  for_each_line(text, [&](const Line& line) {
    const Words words = line.words;
    if (line.is_idle('#')) return;
    if (opened < sections.size() && words.size() == 2 && words[0] == sections[opened].name) {
      opening.expect(declared, std::exchange(rows, 0), "rows");
      opening = static_cast<const Place&>(line);
      declared = line.count(words[1], "the count");
      ++opened;
      return;
    }
    if (opened == 0) line.fail("expected " + std::string(sections[0].name) + " and a count");
    const Section& section = sections[opened - 1];
    line.require_words(section.width, section.width, section.shape);
    if (rows == 0 && words[0] == "label" && !parse_decimal(words[1])) return;
    section.row(line);
    ++rows;
  });
  opening.expect(declared, rows, "rows");
  if (opened < sections.size()) {
    Place{opening.file}.fail("there is no " + std::string(sections[opened].name) +
                             " section; the file may be cut off");
  }
}

}  // namespace

void read_repetita(NetworkFile& file) {
  file.format = "REPETITA";
  file.direction = Direction::directed;
  AtlasDraft& draft = file.draft;
  const auto cost = file.cost_column({"weight", "bw", "delay"}, 0);
  const auto node = [&](const Line& line) {
    draft.ids.push_back(IdView::of_number(std::ssize(draft.positions)));
    line.require_short(line.words[0]);
    draft.labels.push_back(IdView(line.words[0]));
    const Position at{line.number(line.words[1], "x").to_double(),
                      line.number(line.words[2], "y").to_double()};
    // Nodes whose place is unknown are written at 0, 0.
    draft.positions.push_back(at.x == 0 && at.y == 0 ? Position{} : at);
  };
  const auto edge = [&](const Line& line) {
    draft.link_names.push_back(IdView(line.words[0]));
    draft.from.push_back(line.vertex(line.words[1], 0, draft.ids.size()));
    draft.to.push_back(line.vertex(line.words[2], 0, draft.ids.size()));
    if (cost) draft.costs.push_back(line.number(line.words[3 + *cost], "cost"));
    draft.capacities.push_back(line.amount(line.words[4], "capacity"));
  };
  read_sections(file.text, {{"NODES", 3, "LABEL X Y", node},
                            {"EDGES", 6, "LABEL FROM TO WEIGHT CAPACITY DELAY", edge}});
}

void read_repetita_demands(DemandList& list) {
  const auto demand = [&](const Line& line) {
    list.add(line, line.words[1], line.words[2], line.words[3]);
  };
  read_sections(list.text, {{"DEMANDS", 4, "LABEL FROM TO VOLUME", demand}});
}

}  // namespace hibana::graph
