#include "hibana/graph/atlas/load.hpp"

#include "formats/demand_list.hpp"
#include "formats/network_file.hpp"

namespace hibana::graph {

Atlas load_atlas(const std::string& path, const AtlasOptions& options, Notices& notices) {
  const TextSource text = plan_text(path);
  NetworkFile file{text, options, notices};
  read_rows(plan_links(text, options.weight), file);
  Atlas atlas = finish(std::move(file));
  atlas.close(options.without);
  return atlas;
}

std::vector<Demand> load_demands(const std::string& path, const Atlas& atlas, Notices& notices) {
  const TextSource text = plan_text(path);
  DemandList list{text, atlas, notices};
  read_demand_table(list);
  return std::move(list.demands);
}

}  // namespace hibana::graph
