#include "hibana/graph/drawing/network.hpp"

#include <cmath>

#include "drawing/atlas_picture.hpp"
#include "drawing/summary.hpp"
#include "formats/link_source.hpp"

namespace hibana::graph {
namespace {

using namespace drawing;
using Summarised = std::pair<Summary, Array<DotId>>;

template <class Values>
VertexValues own_values(const VertexColumn<Values>& column) {
  if constexpr (std::is_same_v<Values, IdList>) {
    return {.names = column.values};
  } else if constexpr (std::is_same_v<Values, Arrivals>) {
    Array<double> costs(column.size());
    for (std::size_t i = 0; i < costs.size(); ++i) costs[i] = column.values.cost(i).to_double();
    return {.numbers = std::move(costs)};
  } else {
    return {.numbers = Array<double>(column.values.begin(), column.values.end())};
  }
}

Dataset<VertexValues> values_of(const Dataset<AnyShard>& shards, std::monostate /*none*/) {
  return shards.map([](const AnyShard& /*shard*/) { return VertexValues{}; });
}

template <class Values>
Dataset<VertexValues> values_of(const Dataset<AnyShard>& /*shards*/,
                                const Dataset<VertexColumn<Values>>& column) {
  return column.map(fn<own_values<Values>>);
}

}  // namespace

class NetworkDrawer {
 public:
  NetworkDrawer(const Network& network, const NetworkOverlay& asked)
      : network_(network),
        shards_(shards_of(network.graph())),
        values_(std::visit([&](const auto& all) { return values_of(shards_, all); }, asked.values)),
        overlay_{.measure = asked.measure},
        question_{.unit = std::pow(10.0, network.cost_scale())} {
    if (asked.route && asked.route->cost.reachable()) {
      overlay_.routes = {{asked.route->cost.str(), asked.route->vertices, asked.route->links}};
    }
    if (!asked.search_from) return;
    start_ = network.require_vertex(*asked.search_from);
    question_.origins = {
        std::visit([&](const auto& graph) { return graph.require(*start_); }, network.graph())};
  }

  PageSection section() {
    const LinkSource& source = *network_.source_;
    Picture picture = source.format == LinkFormat::whole ? of_atlas(*source.atlas) : of_shards();
    if (picture.replay) picture.replay->same_partitions = true;
    return picture.section();
  }

 private:
  /// The driver has read such a file whole already, and only its atlas has the coordinates.
  Picture of_atlas(const Atlas& atlas) {
    for (const VertexValues& part : values_.collect()) {
      overlay_.values.numbers.append_range(part.numbers);
      for (std::size_t i = 0; i < part.names.size(); ++i) {
        overlay_.values.names.push_back(part.names[i]);
      }
    }
    auto [picture, dots] = picture_of(atlas, overlay_, question_.origins);
    question_.dots = picture.dots.size();
    if (start_) {
      picture.replay =
          record_search(shards_of(network_.graph_from(*start_)), std::move(dots), question_);
    }
    return std::move(picture);
  }

  Picture of_shards() {
    const RouteStops stops(overlay_.routes);
    SummaryRequest request{
        .stops = stops.names, .notable = stops.notable(), .unit = question_.unit};
    Picture picture{.measure = overlay_.measure, .routes = overlay_.routes};
    if (network_.source_->is_dimacs()) request.coordinates = CoordinateFile::beside(network_.name_);
    if (start_) {
      request.notable.push_back(request.stops.size());
      request.stops.push_back(start_->view());
    }
    picture.stops.resize(request.stops.size());
    const auto parts = summarise(shards_, values_, std::move(request));
    gather(parts.map([](const Summarised& part) { return part.first; }), picture);
    question_.dots = picture.dots.size();
    if (start_) {
      const auto dots = parts.map([](const Summarised& part) { return part.second; });
      picture.replay = record_search(shards_, dots, question_);
    }
    return picture;
  }

  void gather(const Dataset<Summary>& summaries, Picture& picture) const {
    Bundles bundles(picture.grouping);
    summaries.for_each_partition([&](const std::vector<Summary>& parts) {
      const Summary& part = parts.at(0);
      picture.vertices = part.graph.vertices;
      picture.links = part.graph.links;
      picture.grouping = part.grouping;
      picture.directed =
          part.grouping.detail == Detail::whole && part.graph.direction == Direction::directed;
      if (!part.remark.empty()) picture.remarks.push_back(part.remark);
      picture.dots.resize(part.dots.size());
      for (auto&& [dot, theirs] : std::views::zip(picture.dots, part.dots)) dot += theirs;
      for (const Line& line : part.lines) bundles.add(line);
      for (const auto& [i, stop] : part.stops) picture.stops[i] = stop;
    });
    picture.lines = bundles.heaviest();
    if (picture.grouping.detail != Detail::whole) return;
    picture.line_names =
        network_.name_links({std::from_range, picture.lines | std::views::transform(&Line::id)});
  }

  const Network& network_;
  Dataset<AnyShard> shards_;
  Dataset<VertexValues> values_;
  Overlay overlay_;
  Question question_;
  std::optional<Id> start_;
};

PageSection draw(const Network& network, const NetworkOverlay& overlay) {
  return NetworkDrawer(network, overlay).section();
}

}  // namespace hibana::graph
