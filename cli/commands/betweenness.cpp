#include <cmath>

#include "commands.hpp"
#include "commands/atlas_arguments.hpp"
#include "commands/traffic_arguments.hpp"
#include "hibana/graph/betweenness/atlas.hpp"

namespace hibana::cli {
namespace {

class BetweennessCommand : public Command {
 public:
  Description describe() override {
    return {
        .name = "betweenness",
        .summary = "Find how many cheapest routes pass through each vertex or link",
        .example = "hibana betweenness links.csv --undirected --of links",
        .arguments = network_.around(
            {choice("--of", of_links_, {{"vertices", false}, {"links", true}},
                    "What to give a row for (vertices)"),
             flag("--normalize", options_.normalize, "Give shares of all pairs, from 0 to 1"),
             option("--samples", "N", options_.samples, "Estimate from this many sources"),
             option("--seed", "N", options_.seed, "The same seed picks the same sources (1)")})};
  }

  void run(Invocation& invocation) override {
    graph::AtlasOptions reading = network_.options();
    reading.table = invocation.reading();
    reading.capacities = false;
    reading.assume_directed = true;
    const graph::Atlas atlas = read_with_notices(invocation, [&](graph::Notices& notices) {
      return graph::load_atlas(network_.path(), reading, notices);
    });

    if (of_links_) {
      const auto values = graph::link_betweenness(invocation.context(), atlas, options_);
      write_table(invocation, {"link", "from", "to", numbers("betweenness")}, values.size(),
                  [&](RowWriter& rows, std::size_t link) {
                    write_arc(rows, atlas, atlas.links[link].arc).real(values[link]);
                  });
      draw_atlas(invocation, atlas, [&] {
        graph::Overlay overlay{
            .measure = "betweenness", .layers = {graph::LoadLayer{}}, .by_link = true};
        for (const graph::AtlasArc& arc : atlas.arcs) {
          overlay.layers[0].loads.push_back({values[arc.link], std::nan("")});
        }
        return overlay;
      });
    } else {
      const auto values = graph::betweenness(invocation.context(), atlas, options_);
      write_table(invocation, {"vertex", numbers("betweenness")}, values.size(),
                  [&](RowWriter& rows, std::size_t vertex) {
                    rows.id(atlas.name(static_cast<graph::VertexId>(vertex))).real(values[vertex]);
                  });
      draw_atlas(invocation, atlas, [&] {
        return graph::Overlay{.measure = "betweenness",
                              .values = {.numbers = {values.begin(), values.end()}}};
      });
    }
  }

 private:
  AtlasArguments network_;
  graph::BetweennessOptions options_;
  bool of_links_ = false;
};

}  // namespace

std::unique_ptr<Command> betweenness_command() { return std::make_unique<BetweennessCommand>(); }

}  // namespace hibana::cli
