#include "machine.hpp"

#include <utility>

#include "cluster/order_stream.hpp"

namespace hibana::simulation {

using namespace detail;

class Machine::Cores final : public Workers {
 public:
  explicit Cores(Machine& machine) : machine_(machine) {}
  void submit(std::unique_ptr<Work> work) override {
    machine_.running.emplace_back(std::move(work));
  }

 private:
  Machine& machine_;
};

Machine::Machine(const ExecutorConfig& config, Machines& all, Dice& dice)
    : id(config.id), all_(all), dice_(dice) {
  const auto report = [this](Report news) {
    if (auto* task = std::get_if<TaskReport>(&news)) {
      task->evicted.append_range(std::exchange(evicted_, {}));
    }
    reports.push_back(std::move(news));
  };
  Transport* const transport = this;
  executor = std::make_unique<Executor>(config, transport, report, std::make_unique<Cores>(*this));
}

bool Machine::holds(NodeId node, int partition) {
  return executor->blocks().read({.node = node, .partition = partition}).held;
}

void Machine::evict(NodeId node, int partitions) {
  const bool told = dice_.one_in(2);
  for (int p = 0; told && p < partitions; ++p) {
    if (holds(node, p)) evicted_.push_back({node, p, id});
  }
  executor->blocks().release(node);
}

void Machine::die(std::optional<Loss> notice) {
  if (std::exchange(dead, true)) return;
  fate = std::move(notice);
  reports.resize(dice_.below(reports.size() + 1));
  for (auto& [other, machine] : all_) {
    std::erase_if(machine.frames,
                  [&](const Posted& posted) { return posted.from == id && dice_.one_in(2); });
  }
}

// A call to a frozen executor would block until it thawed or died. Here it fails at once, and the
// schedule holds back the report of that for as long.
Machine& Machine::reach(ExecutorId other) {
  Machine& machine = all_.at(other);
  if (!machine.awake() || machine.given_up || given_up) throw Unreachable{other};
  return machine;
}

void Machine::post(ExecutorId to, const Frame& frame) {
  Machine& machine = all_.at(to);
  if (machine.dead && dice_.one_in(2)) throw Unreachable{to};
  machine.frames.emplace_back(id, frame);
}

PageReply Machine::fetch(ExecutorId from, const PageRequest& request) {
  Machine& holder = reach(from);
  if (holder.evictable.contains(request.node) && dice_.one_in(3)) {
    holder.evict(request.node, holder.evictable.at(request.node));
  }
  PageRequest one_page = request;
  one_page.bytes = 0;
  return holder.executor->blocks().read(one_page);
}

void Machine::replicate(ExecutorId to, const ReplicaPage& replica) {
  reach(to).executor->blocks().put_replica(replica);
}

// The page is encoded, as between processes, so that the heir has to make do with its bytes.
void Machine::hand_over(ExecutorId to, const HandedPage& handed) {
  reach(to).executor->blocks().inherit(from_chunks<HandedPage>(to_chunks(handed)));
}

}  // namespace hibana::simulation
