// `NAME.co` beside a DIMACS file `NAME.gr`: `v VERTEX LONGITUDE LATITUDE`, in millionths of a
// degree.

#include "formats/whole/readers.hpp"

namespace hibana::graph {

void read_dimacs_with_coordinates(NetworkFile& file) {
  const auto coordinates = file.sibling(".gr", ".co");
  if (!coordinates) file.place().fail("--weight km needs the coordinates of NAME.gr in NAME.co");
  const LinkSource source = plan_links(file.text, "hops");
  file.format = source.format_name;
  read_rows(source, file);
  auto& positions = file.draft.positions;
  positions.assign(source.declared_vertices, Position{});
  for_each_line(*coordinates, [&](const Line& line) {
    if (line.is_idle('c') || line.is_idle('p')) return;
    line.require_words(4, 4, "v VERTEX LONGITUDE LATITUDE");
    positions[line.vertex(line.words[1], 1, positions.size())] = {
        line.number(line.words[2], "longitude").to_double() / 1e6,
        line.number(line.words[3], "latitude").to_double() / 1e6};
  });
}

}  // namespace hibana::graph
