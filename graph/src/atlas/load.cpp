#include "hibana/graph/atlas/load.hpp"

#include "formats/recognise.hpp"

namespace hibana::graph {

Atlas load_atlas(const std::string& path, const AtlasOptions& options, Notices& notices) {
  const TextSource text = plan_graph_text(path);
  NetworkFile file{text, options, notices};
  if (!read_whole(file)) read_rows(plan_links(text, options.weight), file);
  if (options.weight.empty() && !file.has_costs())
    notices.push_back(path + std::string(no_costs_notice));
  Atlas atlas = finish(std::move(file));
  atlas.close(options.without);
  return atlas;
}

std::vector<Demand> load_demands(const std::string& path, const Atlas& atlas, Notices& notices) {
  const TextSource text = plan_text(path);
  DemandList list{text, atlas, notices};
  read_demands(list);
  return std::move(list.demands);
}

}  // namespace hibana::graph
