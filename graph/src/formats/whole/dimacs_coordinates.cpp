// A DIMACS file `NAME.gr`, with the coordinates of `NAME.co` beside it.

#include "formats/coordinates.hpp"
#include "formats/whole/readers.hpp"

namespace hibana::graph {

void read_dimacs_with_coordinates(NetworkFile& file) {
  const auto coordinates = file.sibling(".gr", ".co");
  if (!coordinates) file.place().fail("--weight km needs the coordinates of NAME.gr in NAME.co");
  const LinkSource source = plan_links(file.text, "hops");
  file.format = source.format_name;
  read_rows(source, file);
  file.draft.positions = CoordinateFile{*coordinates}.read(source.declared_vertices);
}

}  // namespace hibana::graph
