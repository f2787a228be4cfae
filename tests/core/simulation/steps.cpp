#include "steps.hpp"

#include <stdexcept>
#include <string>

#include "hibana/loop.hpp"
#include "hibana/operators/shuffle.hpp"

namespace hibana::simulation {
namespace {

using namespace detail;
using Kind = Recipe::Kind;
using Row = std::uint64_t;

[[noreturn]] void crash() {
  Hazards::current->crashed = true;
  throw std::logic_error("no one hears of this");
}

void tempt_fate() {
  Hazards& hazards = *Hazards::current;
  if (hazards.mishaps == 0 || !hazards.dice.one_in(20)) return;
  --hazards.mishaps;
  if (hazards.dice.one_in(2)) crash();
  throw std::runtime_error("bad luck");
}

void stream_rows(Task& task, Sink sink, const Recipe& recipe) {
  const int p = task.partition();
  Output<Row> output(task, sink);
  const auto emit = [&](Row row) { output.push(mix(row ^ recipe.salt)); };
  for (Row i = 0; recipe.parents.empty() && i < (recipe.salt + p) % 5; ++i) emit(100 * Row(p) + i);
  for (int parent = 0; parent < std::ssize(recipe.parents); ++parent) {
    for_each_element<Row>(task, parent, emit);
  }
  if (recipe.kind == Kind::throws && p >= recipe.amount) throw std::domain_error("poison");
  if (recipe.kind == Kind::refuses && p >= recipe.amount) {
    throw InputError("partition " + std::to_string(p) + " of the input is poison");
  }
  if (recipe.kind == Kind::crashes && p == recipe.amount) crash();
  tempt_fate();
  output.flush();
}

Yield deal_rows(Task& task, const Recipe& recipe) {
  const Row offset = recipe.kind == Kind::fickle_shuffle ? Hazards::current->dice.below(5) : 0;
  return ShuffleWriter<Row>(task, recipe.partitions).write([&](Row row) {
    return static_cast<int>((row + offset) % recipe.partitions);
  });
}

Rounds<Row> gossip(Peer& peer, const Input<Row>& input, const Recipe& recipe) {
  Row value = recipe.salt;
  input.for_each([&](Row row) { value = mix(value ^ row); });
  int round = 0;
  Hazards::current->resumptions += peer.restore(value, round) ? 1 : 0;
  while (round < recipe.amount) {
    Rows outgoing(peer.count());
    for (int to = 0; to < peer.count(); ++to) outgoing[to] = value + to;
    for (const Row heard : co_await peer.exchange(std::move(outgoing))) value = mix(value ^ heard);
    tempt_fate();
    ++round;
    co_await peer.checkpoint(value, round);
  }
  co_return value;
}

void cut_in_twos(Task& /*task*/, FunctionRef<void(Sink)> compute, FunctionRef<void(Sheet)> take) {
  Tail<Row> tail;
  compute([&](const Batch& batch) {
    for_each_in<Row>(batch, [&](Row row) {
      tail.add(row);
      if (tail.block.size() == 2) take(tail.seal());
    });
  });
  if (!tail.block.empty()) take(tail.seal());
}

Paging small_pages() {
  return {.cut = decltype(Paging::cut)::bind(fn<cut_in_twos>), .replay = paging_of<Row>().replay};
}

}  // namespace

std::vector<Step> steps_of(const Program& program, int index) {
  using How = Dependency::Kind;
  const Recipe& recipe = program[index];
  Step step{.id = node_of(index),
            .name = "rows",
            .partitions = recipe.partitions,
            .compute = Stream::bind(fn<stream_rows>, recipe)};
  for (const int parent : recipe.parents) step.parents.push_back(node_of(parent));
  step.dependencies.resize(step.parents.size());
  if (recipe.kind == Kind::source) return {step};

  const int first = program[recipe.parents.front()].partitions;
  const int last = program[recipe.parents.back()].partitions;
  if (recipe.kind == Kind::concat) step.dependencies = {{How::shifted, 0}, {How::shifted, first}};
  if (recipe.kind == Kind::product) {
    step.dependencies = {{How::quotient, last}, {How::remainder, last}};
  }

  Step stored = step;
  stored.id = step.id - 1;
  if (recipe.kind == Kind::loop) {
    stored.name = "loop";
    stored.compute = Resident::bind(RunBody<Row>{}, fn<gossip>, InputSlot<Row>{0}, recipe);
  } else if (recipe.kind == Kind::shuffle || recipe.kind == Kind::fickle_shuffle) {
    stored.name = "shuffle";
    stored.partitions = first;
    stored.compute = Produce::bind(fn<deal_rows>, recipe);
  } else {
    return {step};
  }
  step.compute = Stream::bind(ReplayBlocks<Row>{});
  step.parents = {stored.id};
  return {stored, step};
}

void cut_off(Step& step, const Partitions& rows) {
  const auto replay = [](Task& task, Sink sink, const Partitions& all) {
    sink(batch_of<Row>(Parcel::of(all[task.partition()])));
  };
  step.compute = Stream::bind(replay, rows);
  step.parents.clear();
  step.dependencies.clear();
}

Caching small_page_caching(bool replicated) { return {{.replicated = replicated}, small_pages()}; }

Step collecting(NodeId id, const Step& dataset) {
  return {.id = id,
          .name = "collect",
          .partitions = dataset.partitions,
          .compute = collect_pages(small_pages()),
          .parents = {dataset.id},
          .dependencies = {{}}};
}

}  // namespace hibana::simulation
