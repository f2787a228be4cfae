// The driver's side of `plan/node.hpp`: nodes, and jobs on them.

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
  Node(Context& context, Step step, std::vector<NodePointer> parents)
      : context_(context),
        driver_(context.driver()),
        step_(std::make_shared<const Step>(std::move(step))),
        parents_(std::move(parents)) {}

  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  ~Node() {
    if (const auto driver = driver_.lock()) driver->release(step()->id);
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

  void cache(Caching caching) {
    Step cached = *step();
    cached.caching = std::move(caching);
    step_ = std::make_shared<const Step>(std::move(cached));
  }

  [[nodiscard]] std::shared_ptr<const Plan> plan() const {
    Plan plan{.root = step()->id};
    for (std::vector<const Node*> next{this}; !next.empty();) {
      const Node* node = next.back();
      next.pop_back();
      if (const auto step = node->step(); plan.steps.emplace(step->id, step).second) {
        for (const auto& parent : node->parents_) next.push_back(parent.get());
      }
    }
    return std::make_shared<const Plan>(std::move(plan));
  }

 private:
  Context& context_;
  std::weak_ptr<Driver> driver_;
  std::atomic<std::shared_ptr<const Step>> step_;
  std::vector<NodePointer> parents_;
};

NodePointer make_node(Context& context, std::string name, int partitions, Operator compute,
                      std::vector<NodePointer> parents) {
  static std::atomic<NodeId> last_id = 0;
  Step step{.id = ++last_id,
            .name = std::move(name),
            .partitions = partitions == 0 ? context.default_partitions() : partitions,
            .compute = std::move(compute)};
  // In a loop every partition may write to every other in every round.
  const int most = step.loop() ? 1024 : 100'000;
  if (step.partitions < 1 || step.partitions > most) {
    throw InputError(fmt::format("{} partitions is outside the limits for a {}, 1 to {}",
                                 step.partitions,
                                 step.loop() ? "graph, model or other loop" : "dataset", most));
  }
  for (const auto& parent : parents) {
    if (&parent->context() != &context)
      throw JobError("datasets of two contexts cannot be combined");
    step.parents.push_back(parent->step()->id);
  }
  return std::make_shared<Node>(context, std::move(step), std::move(parents));
}

Context& context_of(const Node& node) { return node.context(); }
int partitions_of(const Node& node) { return node.step()->partitions; }
void cache(Node& node, Caching caching) { node.cache(std::move(caching)); }

void run_action(const NodePointer& node, std::string name, Produce action, bool streamed,
                FunctionRef<void(Parcel)> receive) {
  Context& context = node->context();
  const int partitions = partitions_of(*node);
  const auto root = make_node(context, std::move(name), partitions, std::move(action), {node});
  const auto plan = root->plan();
  const int at_once = streamed ? std::max(context.cores(), 1) : partitions;
  for (const auto wave : std::views::iota(0, partitions) | std::views::chunk(at_once)) {
    for (auto& [partition, result] :
         context.driver()->run(plan, std::ranges::to<std::vector>(wave))) {
      receive(std::move(result));
    }
  }
}

std::int64_t count_elements(const NodePointer& node) {
  const auto count = [](Task& task) {
    std::int64_t elements = 0;
    task.read(0, [&](const Batch& batch) { elements += static_cast<std::int64_t>(batch.size); });
    return std::vector{Parcel::of(elements)};
  };
  std::int64_t total = 0;
  run_action(node, "count", Produce::bind(count), false,
             [&](Parcel part) { total += std::move(part).take<std::int64_t>(); });
  return total;
}

}  // namespace hibana::detail
