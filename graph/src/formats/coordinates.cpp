#include "formats/coordinates.hpp"

#include "formats/network_file.hpp"

namespace hibana::graph {

std::optional<CoordinateFile> CoordinateFile::beside(const std::string& network) {
  const TextSource named{.files = {{.name = network}}};
  const AtlasOptions options;
  Notices none;
  const NetworkFile file{named, options, none};
  if (auto text = file.sibling(".gr", ".co")) return CoordinateFile{std::move(*text), true};
  auto text = file.sibling("_net.tntp", "_node.tntp");
  return text ? std::optional(CoordinateFile{std::move(*text), false}) : std::nullopt;
}

Array<Position> CoordinateFile::read(std::size_t vertices) const {
  Array<Position> positions(vertices, Position{});
  const auto place = [&](const Line& line, Words words, double unit) {
    positions[line.vertex(words[0], 1, vertices)] = {
        line.number(words[1], "longitude").to_double() / unit,
        line.number(words[2], "latitude").to_double() / unit};
  };
  const auto of_dimacs = [&](const Line& line) {
    if (line.is_idle('c') || line.is_idle('p')) return;
    line.require_words(4, 4, "v VERTEX LONGITUDE LATITUDE");
    place(line, line.words.subspan(1), 1e6);  // In millionths of a degree.
  };
  const auto of_tntp = [&](const Line& line) {
    if (line.is_idle('~') || line.is_idle('n') || line.is_idle('N')) return;
    line.require_words(3, 3, "NODE X Y");
    place(line, line.words, 1);
  };
  dimacs ? for_each_line(text, of_dimacs) : for_each_line(text, of_tntp, ";");
  return positions;
}

}  // namespace hibana::graph
