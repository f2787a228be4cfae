#include "hibana/graph/atlas/load.hpp"

#include "formats/recognise.hpp"
#include "hibana/errors.hpp"
#include "hibana/graph/index.hpp"

namespace hibana::graph {

Atlas load_atlas(const std::string& path, const AtlasOptions& options, Notices& notices) {
  if (RouteIndex::is_in(path)) {
    throw InputError(path + ": this is a route index; give the network that it was built from");
  }
  const TextSource text = plan_text(path);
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
