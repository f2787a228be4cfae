#pragma once

// The seam between the typed skin (`Dataset<T>`) and the compiled engine.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "hibana/loop/rounds.hpp"
#include "hibana/plan/batch.hpp"
#include "hibana/serial/closure.hpp"

namespace hibana {

class Context;
class Peer;

namespace detail {

/// Of `size` items in `parts` slices, slice `part` starts at this one.
constexpr std::int64_t slice_start(std::int64_t size, int part, int parts) {
  return size / parts * part + size % parts * part / parts;
}

/// What an operator sees while it computes one partition.
class Task {
 public:
  virtual ~Task() = default;

  [[nodiscard]] virtual int partition() const = 0;
  [[nodiscard]] virtual int partitions() const = 0;

  /// Streams this partition's share of a parent: of `m` parent partitions and `n` here, partition
  /// `i` reads `[i*m/n, (i+1)*m/n)`.
  virtual void read(int parent, Sink sink) = 0;
  /// The blocks that a shuffle or loop parent stored for this partition, in the writers' order.
  virtual void read_blocks(FunctionRef<void(const Parcel&)> visit) = 0;
};

/// A narrow operator: streams its partition to a sink, inside its consumer's stage.
using Stream = Closure<void(Task&, Sink)>;
/// The end of a stage: a shuffle's block for each reducer, or an action's one result.
using Produce = Closure<std::vector<Parcel>(Task&)>;
/// A stage of its own, whose partitions all run at once and leave a block each.
using Resident = Closure<Rounds<Parcel>(Task&, Peer&)>;
using Operator = std::variant<Stream, Produce, Resident>;

/// How to turn a stream of some element type into a block and back.
struct Caching {
  Closure<Parcel(FunctionRef<void(Sink)>)> store;
  Closure<Batch(const Parcel&)> replay;
};

/// A dataset's place in the lineage. What it stored goes when its last handle or child does.
class Node;
using NodePointer = std::shared_ptr<Node>;

/// `partitions` 0 means the context's default.
NodePointer make_node(Context& context, std::string name, int partitions, Operator compute,
                      std::vector<NodePointer> parents = {});
Context& context_of(const Node& node);
int partitions_of(const Node& node);
void cache(Node& node, Caching caching);

/// Runs `action` on every partition and hands each result over in partition order. A `streamed`
/// job runs only as many partitions ahead of `receive` as there are cores.
void run_action(const NodePointer& node, std::string name, Produce action, bool streamed,
                FunctionRef<void(Parcel)> receive);

template <class T, class Visit>
void for_each_element(Task& task, int parent, Visit visit) {
  task.read(parent, [&](const Batch& batch) { for_each_in<T>(batch, visit); });
}

template <class T>
std::vector<T> read_all(Task& task, int parent) {
  std::vector<T> all;
  for_each_element<T>(task, parent,
                      [&]<class U>(U&& value) { all.push_back(std::forward<U>(value)); });
  return all;
}

}  // namespace detail
}  // namespace hibana
