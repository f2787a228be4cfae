#pragma once

// The seam between the typed skin (`Dataset<T>`) and the compiled engine.

#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "hibana/loop/rounds.hpp"
#include "hibana/plan/task.hpp"
#include "hibana/serial/closure.hpp"
#include "hibana/storage_level.hpp"

namespace hibana {

class Context;
class Peer;
template <class T>
class Dataset;

namespace detail {

/// Of `size` items in `parts` slices, slice `part` starts at this one.
constexpr std::int64_t slice_start(std::int64_t size, int part, int parts) {
  return size / parts * part + size % parts * part / parts;
}

/// Which of a parent's `m` partitions are read by partition `i` of `n`.
struct Dependency {
  enum class Kind : std::uint8_t {
    slice,      ///< `[i*m/n, (i+1)*m/n)`, and so `i` alone where the counts are equal.
    shifted,    ///< `i - amount`, if there is one.
    quotient,   ///< `i / amount`.
    remainder,  ///< `i % amount`.
  };

  Kind kind = Kind::slice;
  int amount = 0;

  /// The first, and one past the last.
  [[nodiscard]] std::pair<int, int> range(int i, int n, int m) const;
};

/// A block for one reducer: a whole page, or else `size` bytes of a page that bundles small ones.
struct Piece {
  int reducer = 0;
  std::uint32_t page = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// What a stage's task leaves: a shuffle's pages, or an action's result for the driver.
struct Yield {
  std::vector<Parcel> pages;
  std::vector<Piece> pieces;  ///< For a shuffle. Each reducer's are on pages in rising order.
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;  ///< Of a shuffle's elements and their reducers, in any order.

  template <class T>
  static Yield of(T value) {
    const std::size_t size = footprint<Pages::counted>(value);
    return {.pages = {Parcel::of(std::move(value))}, .pieces = {}, .bytes = size};
  }
};

/// A narrow operator: streams its partition to a sink, inside its consumer's stage.
using Stream = Closure<void(Task&, Sink)>;
/// The end of a stage: a shuffle's writing side, or an action.
using Produce = Closure<Yield(Task&)>;
/// A stage of its own, whose partitions all run at once and leave a block each.
using Resident = Closure<Rounds<Sheet>(Task&, Peer&)>;
using Operator = std::variant<Stream, Produce, Resident>;

/// How to turn a stream of some element type into pages and back.
struct Paging {
  Closure<void(Task&, FunctionRef<void(Sink)>, FunctionRef<void(Sheet)>)> cut;
  Closure<Batch(const Parcel&)> replay;
};

struct Caching {
  StorageLevel level;
  Paging paging;
};

/// A dataset's place in the lineage. What it stored goes when its last handle or child does.
class Node;
using NodePointer = std::shared_ptr<Node>;

struct Parent {
  Parent(NodePointer parent, Dependency how = {}) : node(std::move(parent)), dependency(how) {}

  NodePointer node;
  Dependency dependency;
};

/// `partitions` 0 means the context's default. `partitioner` holds a `Partitioner<Key>` if the
/// elements are pairs that lie where it says.
NodePointer make_node(Context& context, std::string name, int partitions, Operator compute,
                      std::vector<Parent> parents = {}, Parcel partitioner = {});
Context& context_of(const Node& node);
int partitions_of(const Node& node);
const Parcel& partitioner_of(const Node& node);
std::string name_of(const Node& node);
void set_name(Node& node, std::string name);
/// With none, drops what was stored.
void set_caching(Node& node, std::optional<Caching> caching);
std::optional<StorageLevel> storage_level_of(const Node& node);
/// The lineage and its stages, as text.
std::string explain(const Node& node);

/// The root of a job. Run it once, or several times for different partitions.
NodePointer make_action(const NodePointer& node, std::string name, Produce action);
/// Each partition's pages, in the order asked for. Throws the job's failure.
std::vector<std::vector<Parcel>> run_job(const NodePointer& action,
                                         const std::vector<int>& partitions);

/// Runs `action` on every partition and hands over each one's pages, in partition order. A
/// `streamed` job runs only as many partitions ahead of `receive` as there are cores.
void run_action(const NodePointer& node, std::string name, Produce action, bool streamed,
                FunctionRef<void(std::vector<Parcel>)> receive);

template <class F, class T, class... Args>
using ResultOf = std::remove_cvref_t<std::invoke_result_t<const F&, T, const Args&...>>;

/// A range's elements, without the `const` of a map's keys.
template <class Range>
using ElementOf = Assignable<std::iter_value_t<decltype(std::begin(std::declval<Range&>()))>>::type;

/// A dataset with one partition for each of the parent's, made by `Stream::bind(parts...)`. Pass
/// the parent's partitioner if the keys stay as they are, and else `{}`.
template <class U, class... Parts>
Dataset<U> narrow(const NodePointer& parent, const char* name, Parcel partitioner, Parts... parts) {
  return Dataset<U>(make_node(context_of(*parent), name, partitions_of(*parent),
                              Stream::bind(std::move(parts)...), {parent}, std::move(partitioner)));
}

}  // namespace detail
}  // namespace hibana
