// Nested dissection: a separator comes after the parts that it leaves, which are ordered likewise.
// Nodes with up to three neighbours come first of all. Contracting one adds no more edges than it
// removes and widens no separator, and most of a road network goes that way.

#include "index/dissection.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <numeric>

#include "index/separator.hpp"

namespace hibana::graph::cch {
namespace {

constexpr NodeId smallest_cut = 6;
constexpr NodeId smallest_task = 2048;

struct Part {
  Topology graph;
  std::vector<NodeId> names;  ///< What the whole graph calls each node.
};

/// Contracts nodes of low degree, no two of them neighbours, so that a chain leaves a low tree.
Part peel(const Topology& graph, const std::vector<NodeId>& names, std::vector<NodeId>& order) {
  enum class Fate : std::uint8_t { open, stays, goes };
  std::vector<Fate> fates(graph.size());
  for (std::size_t degree = 1; degree <= 3; ++degree) {
    for (NodeId node = 0; node < graph.size(); ++node) {
      if (fates[node] != Fate::open || graph[node].size() > degree) continue;
      fates[node] = Fate::goes;
      order.push_back(names[node]);
      for (const NodeId other : graph[node]) fates[other] = Fate::stays;
    }
  }
  Part rest;
  std::vector<NodeId> places(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    places[node] = rest.names.size();
    if (fates[node] != Fate::goes) rest.names.push_back(names[node]);
  }
  rest.graph.neighbours.reserve(graph.neighbours.size());
  std::vector<NodeId> joined(graph.size(), no_node);
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (fates[node] == Fate::goes) continue;
    joined[node] = node;
    for (const NodeId& near : graph[node]) {
      for (const NodeId other : fates[near] == Fate::goes ? graph[near] : std::span(&near, 1)) {
        if (std::exchange(joined[other], node) != node) {
          rest.graph.neighbours.push_back(places[other]);
        }
      }
    }
    rest.graph.end_node();
  }
  return rest;
}

/// What stays connected without some nodes, each numbered breadth-first.
std::vector<Part> split(const Part& whole, std::span<const NodeId> removed) {
  constexpr NodeId gone = no_node - 1;
  std::vector<NodeId> places(whole.graph.size(), no_node);
  for (const NodeId node : removed) places[node] = gone;
  std::vector<Part> parts;
  for (NodeId seed = 0; seed < places.size(); ++seed) {
    if (places[seed] != no_node) continue;
    auto& [graph, queue] = parts.emplace_back();
    places[queue.emplace_back(seed)] = 0;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const NodeId other : whole.graph[queue[next]]) {
        if (places[other] == no_node) {
          places[other] = queue.size();
          queue.push_back(other);
        }
        if (places[other] != gone) graph.neighbours.push_back(places[other]);
      }
      graph.end_node();
    }
    for (NodeId& node : queue) node = whole.names[node];
  }
  return parts;
}

class Dissection {
 public:
  explicit Dissection(std::uint32_t most_width) : most_width_(most_width) {}

  /// Fills `order`, which is as long as `whole`, by the time that all tasks have ended.
  void order_around(Part whole, std::span<const NodeId> separator, std::span<NodeId> order) {
    std::ranges::transform(separator, order.last(separator.size()).begin(),
                           [&](NodeId node) { return whole.names[node]; });
    std::vector<Part> parts = split(whole, separator);
    whole = {};
    for (Part& each : parts) {
      const std::span<NodeId> share = order.first(each.names.size());
      order = order.subspan(share.size());
      if (share.size() < smallest_task) {
        attempt([&] { order_connected(std::move(each), share); });
        continue;
      }
      // A task may outlive this call, so it takes its part along.
      const auto part = std::make_shared<Part>(std::move(each));
#pragma omp task firstprivate(part, share)
      attempt([&] { order_connected(std::move(*part), share); });
    }
  }

  /// No exception may leave a task.
  void attempt(auto work) {
    try {
      work();
    } catch (...) {
      stopped = true;
#pragma omp critical
      error = std::current_exception();
    }
  }

  std::atomic<bool> stopped = false;
  std::exception_ptr error;

 private:
  void order_connected(Part part, std::span<NodeId> order) {
    if (stopped) return;
    if (order.size() < smallest_cut) {
      std::ranges::reverse_copy(part.names, order.begin());
    } else if (const auto separator = best_separator(part.graph)) {
      order_around(std::move(part), separator->nodes, order);
    } else {
      stopped = true;
    }
  }

  std::optional<Separator> best_separator(const Topology& graph) {
    const NodeId size = graph.size();
    const std::vector<Axis> axes = find_axes(graph, size < 64 ? 1 : size < smallest_task ? 2 : 4);
    std::vector<std::optional<Separator>> found(axes.size());
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
#pragma omp task default(shared) firstprivate(axis) if (size >= 8 * smallest_task)
      attempt([&] { found[axis] = separate(graph, axes[axis], most_width_); });
    }
    if (size >= 8 * smallest_task) {
#pragma omp taskwait
    }
    std::optional<Separator> best;
    for (auto& each : found) {
      if (each && (!best || each->beats(*best))) best = std::move(each);
    }
    return best;
  }

  std::uint32_t most_width_;
};

}  // namespace

std::optional<std::vector<NodeId>> dissect(const Topology& graph, const IndexOptions& options) {
  std::vector<NodeId> order;
  std::vector<NodeId> all(graph.size());
  std::ranges::iota(all, 0);
  Part core = peel(graph, all, order);
  // Another round pays while the last took over a sixteenth.
  for (std::size_t before = all.size(); 16 * core.names.size() < 15 * before;) {
    before = core.names.size();
    core = peel(core.graph, core.names, order);
  }
  order.resize(graph.size());
  const std::span<NodeId> rest = std::span(order).last(core.names.size());

  Dissection dissection(options.most_width);
  const int threads = options.threads > 0 ? options.threads : omp_get_num_procs();
#pragma omp parallel num_threads(threads) if (rest.size() >= smallest_task)
#pragma omp single
  dissection.attempt([&] { dissection.order_around(std::move(core), {}, rest); });
  if (dissection.error) std::rethrow_exception(dissection.error);
  return dissection.stopped ? std::nullopt : std::optional(std::move(order));
}

}  // namespace hibana::graph::cch
