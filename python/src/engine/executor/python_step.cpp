#include "engine/executor/python_step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/elements/chunk.hpp"
#include "engine/wire.hpp"
#include "hibana/errors.hpp"
#include "hibana/resource_manager.hpp"
#include "hibana/sequence.hpp"

namespace hibana::python {
namespace {

using namespace detail;
using enum Message::Kind;

/// One Python step streams into the next, each in a worker of its own. Where this many are at work
/// for a task, the next step lets its input gather in pages and starts when they are done.
constexpr int longest_relay = 2;
thread_local int workers_at_work = 0;

/// Stands between the chunks of two parents.
constexpr std::int64_t end_of_parent = -1;

/// One partition of a step, from the executor's side.
class Conversation {
 public:
  Conversation(Task& task, Sink sink, const PythonStep& step)
      : task_(task), sink_(sink), step_(step) {}
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation() {
    if (worker_) --workers_at_work;
  }

  void run() {
    try {
      for (int parent = 0; parent < step_.parents; ++parent) {
        for_each_element<Chunk>(task_, parent, [&](const Chunk& input) { offer(input); });
        offer({.count = end_of_parent});
      }
      start();
      while (true) feed({.count = end_of_parent});
    } catch (const Finished& end) {
      if (end.conversation != this) throw;
    }
    --workers_at_work;
    step_.workers.pool->give_back(std::move(worker_));
  }

 private:
  /// Unwinds the parents, whose remaining chunks the worker did not want.
  struct Finished {
    const Conversation* conversation;
  };

  void offer(const Chunk& input) {
    if (!worker_ && workers_at_work >= longest_relay) {
      backlog_.append(task_, input);
    } else {
      start();
      feed(input);
    }
  }

  // As late as possible: a parent that fills a cache has by then given its worker back.
  void start() {
    if (worker_) return;
    worker_ = step_.workers.pool->take();
    ++workers_at_work;
    wire_ = Wire(worker_->socket(), [this] {
      task_.stop_if_cancelled();
      if (worker_->has_ended()) throw Hangup{};
    });
    talk([&] {
      std::erase_if(worker_->broadcasts, [&](const auto& sent) {
        const bool gone = sent.second.expired();
        if (gone) wire_.send({.kind = forget, .value = sent.first});
        return gone;
      });
      const auto memory = static_cast<std::int64_t>(task_.limits().working_bytes);
      wire_.send({.kind = begin, .index = task_.partition(), .value = memory}, *step_.program);
    });
    backlog_.drain([&](const Batch& batch) {
      for (const Chunk& input : slots_of<Chunk>(batch)) feed(input);
    });
  }

  /// Serves the worker until it asks for input.
  void feed(const Chunk& input) {
    talk([&] {
      for (Message request = wire_.receive(); request.kind != read; request = wire_.receive()) {
        task_.stop_if_cancelled();
        serve(request, wire_.receive_bytes(request));
      }
      wire_.send({.kind = input.count == end_of_parent ? end_of_input : chunk}, input.bytes);
    });
  }

  void talk(FunctionRef<void()> transfers) {
    try {
      transfers();
    } catch (const Hangup&) {
      throw JobError(fmt::format("the Python worker for partition {} of {} {}", task_.partition(),
                                 step_.name, worker_->fate()));
    }
  }

  void serve(const Message& request, std::string bytes) {
    switch (request.kind) {
      case output: {
        const Chunk made{
            .target = request.index, .count = request.value, .bytes = std::move(bytes)};
        sink_({.data = &made, .size = 1, .owner = nullptr});
        return;
      }
      case store: {
        const std::size_t size = footprint(bytes);
        pages_.push_back(task_.store(Sheet::of(std::move(bytes), size)));
        return;
      }
      case load:
        wire_.send({.kind = chunk}, *pages_.at(request.value).share<std::string>());
        if (request.index == 0) pages_[request.value] = {};
        return;
      case fetch:
        send_broadcast(request.value);
        return;
      case Message::Kind::copy:
        wire_.send({.kind = chunk}, local_copy(bytes));
        return;
      case borrowed:
        wire_.send({.kind = chunk}, borrow(bytes, static_cast<std::uint64_t>(request.value)));
        return;
      case finished:
        if (step_.tallies && !bytes.empty()) step_.tallies->add({std::move(bytes)});
        throw Finished{this};
      default:
        fail(request, bytes);
    }
  }

  void send_broadcast(std::int64_t id) {
    const auto found = std::ranges::find(step_.broadcasts, id,
                                         [](const auto& broadcast) { return broadcast->id; });
    if (found == step_.broadcasts.end()) {
      throw JobError("a broadcast can be read only by a function that refers to it");
    }
    worker_->broadcasts[id] = (*found)->chunk;
    wire_.send({.kind = chunk}, *(*found)->chunk);
  }

  [[noreturn]] void fail(const Message& report, const std::string& bytes) {
    --workers_at_work;
    step_.workers.pool->give_back(std::move(worker_));
    if (report.kind == refused) throw InputError(bytes);
    throw TaskError(bytes.substr(0, report.value), bytes.substr(report.value), step_.name,
                    task_.partition());
  }

  Task& task_;
  Sink sink_;
  const PythonStep& step_;
  std::unique_ptr<Worker> worker_;
  Wire wire_{-1};
  Sequence<Chunk> backlog_;
  std::vector<Parcel> pages_;
};

}  // namespace

void run_python_step(Task& task, Sink sink, const PythonStep& step) {
  Conversation(task, sink, step).run();
}

}  // namespace hibana::python
