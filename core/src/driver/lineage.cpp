// The driver's side of `plan/node.hpp`: nodes, and jobs on them.

#include "driver/lineage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <ranges>
#include <utility>

#include "driver/driver.hpp"
#include "hibana/context.hpp"

namespace hibana::detail {

class Node {
 public:
  Node(Context& context, Step step, std::vector<NodePointer> parents, Parcel partitioner)
      : context_(context),
        driver_(context.driver()),
        step_(std::make_shared<const Step>(std::move(step))),
        partitioner_(std::move(partitioner)),
        parents_(std::move(parents)) {
    context.driver()->ledgers().node_made(this->step()->id);
    context.driver()->define(this->step());
  }

  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  ~Node() {
    if (const auto driver = driver_.lock()) {
      driver->release(step()->id);
      driver->ledgers().node_released(step()->id);
    }
    // Takes over the ancestors that die with this node, so that a long lineage cannot overflow the
    // stack.
    while (!parents_.empty()) {
      const NodePointer parent = std::move(parents_.back());
      parents_.pop_back();
      if (parent.use_count() == 1) parents_.append_range(std::exchange(parent->parents_, {}));
    }
  }

  [[nodiscard]] Context& context() const {
    if (driver_.expired()) throw JobError("a dataset was used after its Context was destroyed");
    return context_;
  }

  [[nodiscard]] std::shared_ptr<const Step> step() const { return step_.load(); }

  [[nodiscard]] const Parcel& partitioner() const { return partitioner_; }

  [[nodiscard]] std::vector<NodePointer> parents() const {
    const std::scoped_lock lock(mutex_);
    return parents_;
  }

  void set_caching(std::optional<Caching> caching) {
    const std::scoped_lock lock(mutex_);
    Step changed = *step();
    changed.caching = std::move(caching);
    redefine(std::move(changed));
  }

  /// Where loops can resume, notes what this node computes and gives a loop its folder.
  void identify() {
    ResumeStore* store = context().driver()->resume_store();
    if (store == nullptr) return;
    const std::uint64_t fingerprint = store->fingerprint_of(plan());
    const std::scoped_lock lock(mutex_);
    Step known = *step();
    known.fingerprint = fingerprint;
    if (known.loop()) known.resume_folder = store->folder_for(fingerprint);
    redefine(std::move(known));
  }

  void set_name(std::string name) {
    const std::scoped_lock lock(mutex_);
    Step changed = *step();
    changed.name = std::move(name);
    redefine(std::move(changed));
  }

  void cut_lineage(Stream read, std::shared_ptr<void> files, std::uint64_t contents) {
    identify();  // The names of the files are new in every run.
    const std::scoped_lock lock(mutex_);
    if (files_) return;
    Step cut = *step();
    if (cut.fingerprint) *cut.fingerprint ^= contents;  // The lineage may not be deterministic.
    cut.name = "checkpointed " + cut.name;
    cut.compute = std::move(read);
    cut.parents.clear();
    cut.dependencies.clear();
    redefine(std::move(cut));
    context().driver()->keep_for_running_jobs(parents_);
    parents_.clear();
    files_ = std::move(files);
  }

  [[nodiscard]] bool is_cut() const {
    const std::scoped_lock lock(mutex_);
    return files_ != nullptr;
  }

  /// For an action. It may take several jobs, and cancelling all must stop it between two of them.
  std::stop_token cancelled;

 private:
  [[nodiscard]] Plan plan() const {
    Plan plan{.root = step()->id, .steps = {{step()->id, step()}}};
    for (std::vector<NodePointer> next = parents(); !next.empty();) {
      const NodePointer node = std::move(next.back());
      next.pop_back();
      const auto step = node->step();
      if (plan.steps.emplace(step->id, step).second && !step->fingerprint) {
        next.append_range(node->parents());
      }
    }
    return plan;
  }

  void redefine(Step step) {
    step_ = std::make_shared<const Step>(std::move(step));
    context().driver()->define(step_);
  }

  Context& context_;
  std::weak_ptr<Driver> driver_;
  std::atomic<std::shared_ptr<const Step>> step_;
  Parcel partitioner_;
  mutable std::mutex mutex_;
  std::vector<NodePointer> parents_;
  std::shared_ptr<void> files_;
};

NodePointer make_node(Context& context, std::string name, int partitions, Operator compute,
                      std::vector<Parent> parents, Parcel partitioner) {
  static std::atomic<NodeId> last_id = 0;
  Step step{.id = ++last_id,
            .name = std::move(name),
            .partitions = partitions == 0 ? context.default_partitions() : partitions,
            .compute = std::move(compute)};
  // In a loop every partition may write to every other in every round.
  constexpr int most_in_loop = 1024;
  if (step.loop() && (step.partitions < 1 || step.partitions > most_in_loop)) {
    throw InputError(
        fmt::format("{} partitions is outside the limits for a graph, model or other loop, 1 to {}",
                    step.partitions, most_in_loop));
  }
  check_partition_count(step.partitions);
  std::vector<NodePointer> held;
  for (auto& [parent, dependency] : parents) {
    if (&parent->context() != &context)
      throw JobError("datasets of two contexts cannot be combined");
    step.parents.push_back(parent->step()->id);
    step.dependencies.push_back(dependency);
    held.push_back(std::move(parent));
  }
  auto node =
      std::make_shared<Node>(context, std::move(step), std::move(held), std::move(partitioner));
  if (node->step()->loop()) node->identify();
  return node;
}

Context& context_of(const Node& node) { return node.context(); }
int partitions_of(const Node& node) { return node.step()->partitions; }
const Parcel& partitioner_of(const Node& node) { return node.partitioner(); }
std::string name_of(const Node& node) { return node.step()->name; }

// A loop has no handle but its result's.
void set_name(Node& node, std::string name) {
  for (const NodePointer& parent : node.parents()) {
    if (parent->step()->loop()) parent->set_name(name + " loop");
  }
  node.set_name(std::move(name));
}

std::shared_ptr<const Step> step_of(const Node& node) { return node.step(); }
std::vector<NodePointer> parents_of(const Node& node) { return node.parents(); }
void set_caching(Node& node, std::optional<Caching> caching) {
  node.set_caching(std::move(caching));
}

std::optional<StorageLevel> storage_level_of(const Node& node) {
  return node.step()->caching.transform([](const Caching& caching) { return caching.level; });
}

void cut_lineage(Node& node, Stream read, std::shared_ptr<void> files, std::uint64_t contents) {
  node.cut_lineage(std::move(read), std::move(files), contents);
}

bool lineage_is_cut(const Node& node) { return node.is_cut(); }

NodePointer make_action(const NodePointer& node, std::string name, Produce action) {
  Context& context = node->context();
  auto root = make_node(context, std::move(name), partitions_of(*node), std::move(action), {node});
  root->cancelled = context.driver()->cancellations().of_all();
  return root;
}

std::vector<std::vector<Parcel>> run_job(const NodePointer& action,
                                         const std::vector<int>& partitions) {
  auto results = action->context().driver()->run(action->step()->id, partitions, action->cancelled);
  std::vector<std::vector<Parcel>> in_order;
  for (const int partition : partitions) in_order.push_back(std::move(results.at(partition)));
  return in_order;
}

void run_action(const NodePointer& node, std::string name, Produce action, bool streamed,
                FunctionRef<void(std::vector<Parcel>)> receive) {
  const int partitions = partitions_of(*node);
  const auto root = make_action(node, std::move(name), std::move(action));
  const int at_once = streamed ? std::max(node->context().cores(), 1) : partitions;
  for (const auto wave : std::views::iota(0, partitions) | std::views::chunk(at_once)) {
    for (auto& pages : run_job(root, std::ranges::to<std::vector>(wave))) receive(std::move(pages));
  }
}

}  // namespace hibana::detail
