// The search that a report replays. Routes are found by the monotone runtime, whose rounds depend
// on timing, so this runs the same question again in supersteps.

#include "drawing/replay.hpp"

#include <algorithm>
#include <cmath>

#include "drawing/atlas_picture.hpp"
#include "hibana/graph/cost.hpp"
#include "hibana/graph/link_table.hpp"
#include "hibana/graph/pregel/supersteps.hpp"

namespace hibana::graph {
namespace drawing {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t most_frames = 64;
// Bellman-Ford can take far longer than the search that it illustrates.
constexpr std::int64_t most_supersteps = 4096;
constexpr std::uint64_t most_messages = 200'000'000;

void merge(Frame& frame, const Frame& other) {
  frame.offers.append_range(other.offers);
  std::ranges::sort(frame.offers, {},
                    [](const Frame::Offer& offer) { return std::pair(offer.dot, offer.cost); });
  const auto repeats = std::ranges::unique(frame.offers, {}, &Frame::Offer::dot);
  frame.offers.erase(repeats.begin(), repeats.end());
  frame.messages += other.messages;
  frame.crossing += other.crossing;
}

/// One partition's frames. When there are too many, each two become one.
class Recorder {
 public:
  explicit Recorder(std::size_t dots) : lowest_(dots, infinity) {}

  void cost_fell(DotId dot, double cost) {
    lowest_[dot] = std::min(lowest_[dot], cost);
    ++open_.work[0];
  }

  void end_superstep(std::uint64_t messages, std::uint64_t crossing, bool last) {
    open_.messages += messages;
    open_.crossing += crossing;
    for (DotId dot = 0; replay.supersteps == 0 && dot < lowest_.size(); ++dot) {
      if (lowest_[dot] != infinity) replay.origins.push_back(dot);
    }
    if (++replay.supersteps % replay.stride != 0 && !last) return;
    for (DotId dot = 0; dot < lowest_.size(); ++dot) {
      const double cost = std::exchange(lowest_[dot], infinity);
      if (cost != infinity) open_.offers.push_back({dot, cost});
    }
    replay.frames.push_back(std::exchange(open_, {.work = {0}}));
    if (replay.frames.size() == most_frames && !last) halve();
  }

  Replay replay;

 private:
  void halve() {
    std::vector<Frame>& frames = replay.frames;
    for (std::size_t i = 0; i < most_frames / 2; ++i) {
      Frame both = std::move(frames[2 * i]);
      merge(both, frames[(2 * i) + 1]);
      both.work[0] += frames[(2 * i) + 1].work[0];
      frames[i] = std::move(both);
    }
    frames.resize(most_frames / 2);
    replay.stride *= 2;
  }

  std::vector<double> lowest_;
  Frame open_{.work = {0}};
};

template <class E>
struct BellmanFord {
  using Message = CostOf<E>;
  static constexpr Message no_message = infinite_cost<Message>;
  struct State {
    Message cost;
    DotId dot;
  };

  const Question* question;
  Recorder* recorder;

  void compute(State& state, const Message& least, Superstep<>& step) const {
    step.vote_to_halt();
    const bool starts = step.number == 0 && std::ranges::binary_search(question->origins, step.id);
    const Message offered = starts ? Message{} : least;
    if (!(offered < state.cost)) return;
    const double cost = static_cast<double>(plain(offered)) / question->unit;
    if (cost > question->limit) return;
    state.cost = offered;
    recorder->cost_fell(state.dot, cost);
    step.send_along_edges();
  }
  static Message send(const State& state, const OutEdge<E>& edge) {
    return add_cost(state.cost, edge.value);
  }
  static Message combine(const Message& a, const Message& b) { return std::min(a, b); }
};

/// It takes no checkpoint, so after a loss it starts again and misses no frame.
template <class E>
Rounds<Replay> search_shard(Peer& peer, const Shard<E>& shard, const Array<DotId>& dots,
                            const Question& question) {
  using Program = BellmanFord<E>;
  Recorder recorder(question.dots);
  const Program program{&question, &recorder};
  Array<typename Program::State> states;
  for (const DotId dot : dots) states.push_back({Program::no_message, dot});
  detail::Supersteps<Program, E> runner(shard, program, std::move(states));
  std::uint64_t spent = 0;
  for (std::int64_t number = 0;; ++number) {
    std::vector<detail::Messages<typename Program::Message>> outbox(peer.count());
    const std::uint64_t mine = runner.run(number, {}, outbox).messages;
    std::uint64_t crossing = 0;
    for (const auto& messages : outbox) crossing += messages.targets.size();
    const auto [inbox, sent] = co_await peer.exchange(std::move(outbox), mine);
    const std::uint64_t before = spent;
    for (const auto& theirs : sent) spent += *theirs;
    recorder.replay.finished = spent == before;
    const bool last = recorder.replay.finished || number + 1 == most_supersteps ||
                      spent > std::max(most_messages, 4 * shard.topology.summary.edges);
    recorder.end_superstep(mine, crossing, last);
    if (last) co_return std::move(recorder.replay);
    for (const auto& messages : inbox) runner.receive(messages);
  }
}

/// In place of `owners`, it gives how many of each dot's vertices are this partition's.
Rounds<Replay> search_part(Peer& peer, const Input<AnyShard>& shards,
                           const Input<Array<DotId>>& input, const Question& question) {
  const AnyShard shard = *shards.single();
  const auto dots = input.single();
  const auto search = [&](const auto& typed) {
    return search_shard(peer, *typed, *dots, question);
  };
  Replay replay = co_await std::visit(search, shard);
  replay.sizes = {static_cast<std::uint32_t>(dots->size())};
  replay.owners.resize(question.dots);
  for (const DotId dot : *dots) ++replay.owners[dot];
  co_return std::move(replay);
}

Array<DotId> own_dots(const AnyShard& shard, const Broadcast<Array<DotId>>& dots) {
  const Topology& topology = topology_of(shard);
  Array<DotId> own(topology.owned);
  for (LocalId v = 0; v < topology.owned; ++v) own[v] = (*dots)[topology.vertices[v].id];
  return own;
}

/// The arcs that the search may follow, between vertices that are called by their `VertexId`s.
LinkTable arcs_to_search(const Atlas& atlas, const DrawnSearch& search) {
  LinkTable links;
  Array<std::int64_t> costs;
  for (VertexId from = 0; from < atlas.vertex_count(); ++from) {
    links.vertices.push_back(from);
    if (atlas.zones[from] != 0 && !std::ranges::contains(search.origins, from)) continue;
    for (const Step& step : (search.backward ? atlas.in : atlas.out)[from]) {
      links.from.push_back(from);
      links.to.push_back(step.vertex);
      costs.push_back(step.cost);
    }
  }
  links.costs = std::move(costs);
  return links;
}

}  // namespace

Dataset<AnyShard> shards_of(const Network::AnyGraph& graph) {
  return std::visit(
      []<class E>(const Graph<None, E>& typed) {
        return typed.shards().map([](const SharedShard<E>& shard) { return AnyShard(shard); });
      },
      graph);
}

const Topology& topology_of(const AnyShard& shard) {
  return std::visit([](const auto& typed) -> const Topology& { return typed->topology; }, shard);
}

Replay record_search(const Dataset<AnyShard>& shards, const Dataset<Array<DotId>>& dots,
                     Question question) {
  std::ranges::sort(question.origins);
  Replay all{.owners = std::vector<std::uint32_t>(question.dots)};
  std::vector<std::uint32_t> most(question.dots);
  const auto add = [&](const std::vector<Replay>& parts) {
    const Replay& part = parts.at(0);
    std::tie(all.stride, all.supersteps, all.finished) =
        std::tie(part.stride, part.supersteps, part.finished);
    all.frames.resize(part.frames.size());
    for (auto&& [frame, theirs] : std::views::zip(all.frames, part.frames)) {
      merge(frame, theirs);
      frame.work.append_range(theirs.work);
    }
    for (DotId dot = 0; dot < most.size(); ++dot) {
      if (part.owners[dot] <= most[dot]) continue;
      most[dot] = part.owners[dot];
      all.owners[dot] = static_cast<std::uint32_t>(all.sizes.size());
    }
    all.origins.append_range(part.origins);
    all.sizes.append_range(part.sizes);
  };
  resident_loop(shards.context(), shards.partitions(), fn<search_part>, shards, dots, question)
      .set_name("replayed search")
      .for_each_partition(add);
  return all;
}

Replay record_search(const Dataset<AnyShard>& shards, Array<DotId> dots, Question question) {
  const auto all = shards.context().broadcast(std::move(dots));
  return record_search(shards, shards.map(fn<own_dots>, all), std::move(question));
}

}  // namespace drawing

PageSection draw(Context& context, const Atlas& atlas, const Overlay& overlay,
                 const DrawnSearch& search) {
  auto [picture, dots] = drawing::picture_of(atlas, overlay, search.origins);
  if (atlas.has_negative_costs) {
    picture.remarks.emplace_back("No search is replayed, since some costs are negative.");
    return picture.section();
  }
  LinkTable arcs = drawing::arcs_to_search(atlas, search);
  if (arcs.from.empty()) return picture.section();
  const Network network =
      Network::of(context, context.broadcast(std::move(arcs)), {.direction = Direction::directed});
  drawing::Question question{.origins = search.origins,
                             .dots = picture.dots.size(),
                             .unit = std::pow(10.0, atlas.scale + network.cost_scale())};
  std::erase_if(question.origins, [&](VertexId v) { return atlas.closed_vertices[v] != 0; });
  if (search.limit) question.limit = search.limit->to_double();
  picture.replay = record_search(drawing::shards_of(network.graph()), std::move(dots), question);
  picture.replay->backward = search.backward;
  return picture.section();
}

}  // namespace hibana::graph
