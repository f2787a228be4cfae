#include "drawing/picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "hibana/io/json_text.hpp"

namespace hibana::graph::drawing {
namespace {

using std::views::iota;

/// Writes a picture without its empty dots, and with positions scaled to a box of side 10,000.
class PictureWriter {
 public:
  explicit PictureWriter(const Picture& picture)
      : picture_(picture), whole_(picture.grouping.detail == Detail::whole) {
    for (DotId dot = 0; dot < picture.dots.size(); ++dot) {
      places_.push_back(shown_.size());
      if (picture.dots[dot].count > 0) shown_.push_back(dot);
    }
  }

  [[nodiscard]] JsonText all() const {
    constexpr std::array details{"whole", "squares", "clusters"};
    const Grouping& grouping = picture_.grouping;
    const char* const units = grouping.bounds.in_degrees() ? "degrees" : "plane";
    return JsonText::object(
        {{"vertices", picture_.vertices},
         {"links", picture_.links},
         {"directed", picture_.directed},
         {"detail", details.at(std::to_underlying(grouping.detail))},
         {"coordinates", grouping.by_coordinates ? JsonText(units) : JsonText()},
         {"side", grouping.side * scale()},
         {"measure", picture_.measure},
         {"remarks", JsonText::each(picture_.remarks)},
         {"dots", JsonText::each(shown_, [&](DotId id) { return dot(picture_.dots[id]); })},
         {"kept", whole_ ? shown_.size() : grouping.kept.size()},
         {"rest", has_rest() ? JsonText(places_.back()) : JsonText()},
         {"closedDots",
          JsonText::each(picture_.closed_dots, [&](DotId id) { return places_[id]; })},
         {"lines",
          JsonText::each(iota(0UZ, picture_.lines.size()), [&](std::size_t i) { return line(i); })},
         {"closedLines", flagged(picture_.closed_lines)},
         {"layers", JsonText::each(picture_.layers, layer)},
         {"routeCount", picture_.routes.size()},
         {"routes", routes()},
         {"search", picture_.replay ? search(*picture_.replay) : JsonText()}});
  }

 private:
  /// Whether the last dot holds vertices that have only this in common: no seed reaches them.
  [[nodiscard]] bool has_rest() const {
    return picture_.grouping.detail == Detail::clusters && picture_.dots.back().count > 1;
  }

  [[nodiscard]] double scale() const {
    const auto& [low, high, known] = picture_.grouping.bounds;
    return 1e4 / std::max((high.x - low.x) * picture_.grouping.bounds.stretch(), high.y - low.y);
  }

  /// North is up.
  [[nodiscard]] JsonText point(double x, double y) const {
    if (!picture_.grouping.by_coordinates || !std::isfinite(x + y)) return {};
    const Bounds& bounds = picture_.grouping.bounds;
    const double places = whole_ ? 100 : 1;
    const auto rounded = [&](double length) {
      return std::round(length * scale() * places) / places;
    };
    return JsonText::list(
        {rounded((x - bounds.low.x) * bounds.stretch()), rounded(bounds.high.y - y)});
  }

  [[nodiscard]] JsonText dot(const Dot& dot) const {
    return JsonText::list({dot.name, dot.count,
                           point(dot.place.x / dot.placed, dot.place.y / dot.placed),
                           dot.label.empty() ? JsonText(dot.value) : JsonText(dot.label)});
  }

  [[nodiscard]] JsonText line(std::size_t index) const {
    const Line& line = picture_.lines[index];
    const std::size_t from = places_[line.from];
    const std::size_t to = places_[line.to];
    if (picture_.line_names.empty()) return JsonText::list({from, to, line.count});
    return JsonText::list({from, to, line.count, picture_.line_names[index], line.cost});
  }

  static JsonText flagged(const std::vector<std::uint8_t>& flags) {
    return JsonText::each(iota(0UZ, flags.size()) |
                          std::views::filter([&](std::size_t i) { return flags[i] != 0; }));
  }

  static JsonText layer(const LineLayer& layer) {
    return JsonText::object({{"name", layer.name},
                             {"load", JsonText::each(layer.loads, &ArcLoad::load)},
                             {"utilization", JsonText::each(layer.loads, &ArcLoad::utilization)},
                             {"down", flagged(layer.down)},
                             {"isChange", layer.is_change}});
  }

  [[nodiscard]] JsonText routes() const {
    const std::vector<std::size_t> ends = RouteStops(picture_.routes).ends;
    return JsonText::each(iota(0UZ, ends.size()), [&](std::size_t i) {
      const DrawnRoute& route = picture_.routes[i];
      const std::size_t first = i == 0 ? 0 : ends[i - 1];
      const auto stop = [&](const Stop& at) {
        return JsonText::list({places_[at.dot], point(at.position.x, at.position.y)});
      };
      return JsonText::object(
          {{"cost", route.cost},
           {"hops", route.links.size()},
           {"stops",
            JsonText::each(std::span(picture_.stops).subspan(first, ends[i] - first), stop)},
           {"links", whole_ ? JsonText::each(route.links) : JsonText()}});
    });
  }

  [[nodiscard]] JsonText frame(const Frame& frame) const {
    const auto place = [&](const Frame::Offer& offer) { return places_[offer.dot]; };
    return JsonText::object(
        {{"dots", JsonText::each(frame.offers, place)},
         {"costs", whole_ ? JsonText::each(frame.offers, &Frame::Offer::cost) : JsonText()},
         {"work", JsonText::each(frame.work)},
         {"messages", frame.messages},
         {"crossing", frame.crossing}});
  }

  [[nodiscard]] JsonText search(const Replay& replay) const {
    return JsonText::object(
        {{"supersteps", replay.supersteps},
         {"stride", replay.stride},
         {"finished", replay.finished},
         {"samePartitions", replay.same_partitions},
         {"backward", replay.backward},
         {"origins", JsonText::each(replay.origins, [&](DotId dot) { return places_[dot]; })},
         {"sizes", JsonText::each(replay.sizes)},
         {"owners", JsonText::each(shown_, [&](DotId dot) { return replay.owners[dot]; })},
         {"frames", JsonText::each(replay.frames, [&](const Frame& one) { return frame(one); })}});
  }

  const Picture& picture_;
  bool whole_;
  std::vector<DotId> shown_;
  std::vector<std::size_t> places_;  // Of each dot among those shown.
};

}  // namespace

PageSection Picture::section() const {
  return {.view = "network", .title = "Network", .json = PictureWriter(*this).all().str()};
}

}  // namespace hibana::graph::drawing
