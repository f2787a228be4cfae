#include "commands/atlas_arguments.hpp"

#include <limits>

namespace hibana::cli {

std::vector<Argument> AtlasArguments::around(std::vector<Argument> own) {
  own.insert(own.begin(), network_.graph_argument());
  own.append_range(flags());
  return own;
}

std::vector<Argument> AtlasArguments::flags() {
  std::vector arguments = {network_.weight_flag(),
                           option("--without", "NAME", without_,
                                  "A link, vertex or group that is down; may be repeated")};
  arguments.append_range(network_.direction_flags());
  return arguments;
}

graph::AtlasOptions AtlasArguments::options() const {
  const graph::NetworkOptions reading = network_.options();
  return {.direction = reading.direction, .weight = reading.weight, .without = without_};
}

graph::Atlas AtlasArguments::load(Invocation& invocation) const {
  return load_atlas(invocation, path(), options());
}

graph::Atlas load_atlas(Invocation& invocation, const std::string& path,
                        graph::AtlasOptions options, const std::string& table) {
  options.table = invocation.reading(table);
  return read_with_notices(invocation, [&](graph::Notices& notices) {
    return graph::load_atlas(path, options, notices);
  });
}

std::vector<graph::Demand> load_demands(Invocation& invocation, const std::string& path,
                                        const graph::Atlas& atlas) {
  return read_with_notices(invocation, [&](graph::Notices& notices) {
    return graph::load_demands(path, atlas, notices, invocation.reading("demands"));
  });
}

void write_table(Invocation& invocation, std::vector<Heading> columns, std::size_t count,
                 FunctionRef<void(RowWriter&, std::size_t)> cells) {
  invocation.stopwatch().begin(Phase::write);
  RowWriter rows(invocation.table(std::move(columns)));
  for (std::size_t row = 0; row < count; ++row) {
    cells(rows, row);
    if ((row + 1) % 65536 == 0) invocation.write(rows);
  }
  invocation.write(rows);
}

void draw_atlas(Invocation& invocation, const graph::Atlas& atlas,
                FunctionRef<graph::Overlay()> overlay) {
  invocation.illustrate([&](Report& report) { report.add(graph::draw(atlas, overlay())); });
}

void write_cost(RowWriter& rows, const graph::Atlas& atlas, graph::Cost cost) {
  if (cost == graph::unreachable) {
    rows.real(std::numeric_limits<double>::infinity());
  } else {
    rows.decimal(atlas.decimal(cost));
  }
}

}  // namespace hibana::cli
