// Says of each design whether it survives the loss of any link or shared-risk group.

#include <cstdio>
#include <hibana/graph/traffic.hpp>
#include <hibana/hibana.hpp>

using namespace hibana::graph;

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    const auto& files = context.arguments();
    if (files.size() < 2) throw hibana::InputError("usage: capacity_study DEMANDS DESIGN...");

    for (const std::string& design : std::span(files).subspan(1)) {
      Notices notices;
      const Atlas atlas = load_atlas(design, {.direction = Direction::undirected}, notices);
      const auto demands = load_demands(files[0], atlas, notices);
      for (const std::string& notice : notices) context.publish(hibana::event::Notice{notice});

      const Sweep sweep = sweep_failures(context, atlas, demands, {.groups = true});
      const auto breach = find_breach(atlas, sweep, 0.8);
      std::printf("%s: %s\n", design.c_str(), breach.value_or("survives every failure").c_str());
    }
  });
}
