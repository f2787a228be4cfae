#include "hibana/graph/atlas/load.hpp"

#include "formats/recognise.hpp"

namespace hibana::graph {

Atlas load_atlas(const std::string& path, const AtlasOptions& options, Notices& notices) {
  const TextSource text = plan_graph_text(path, options.table.encoding);
  NetworkFile file{text, options, notices};
  if (!read_whole(file)) read_rows(plan_links(text, options.weight, options.table), file);
  if (options.weight.empty() && !file.has_costs())
    notices.push_back(path + std::string(no_costs_notice));
  Atlas atlas = finish(std::move(file));
  atlas.close(options.without);
  return atlas;
}

std::vector<Demand> load_demands(const std::string& path, const Atlas& atlas, Notices& notices,
                                 const TableOptions& options) {
  const TextSource text = plan_input(path, options.encoding);
  DemandList list{text, atlas, notices, options};
  read_demands(list);
  return std::move(list.demands);
}

}  // namespace hibana::graph
