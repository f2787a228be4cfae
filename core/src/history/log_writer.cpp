#include "history/log_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/stopwatch.hpp"
#include "history/liveness.hpp"
#include "history/log_folder.hpp"

namespace hibana::detail {
namespace {

using Seconds = std::chrono::duration<double>;

/// Bytes of waiting events: those that are worth writing at once, and the most of each sort.
constexpr std::size_t batch_bytes = std::size_t{1} << 20U;
constexpr std::size_t room_for_detail = std::size_t{32} << 20U;
constexpr std::size_t room_for_all = std::size_t{40} << 20U;

bool is_detail(const EventBody& body) {
  using namespace event;
  return std::holds_alternative<TaskStarted>(body) || std::holds_alternative<TaskEnded>(body) ||
         std::holds_alternative<InputRead>(body) || std::holds_alternative<MemoryUsed>(body) ||
         std::holds_alternative<LoopStep>(body);
}

}  // namespace

struct LogWriter::Shared {
  Shared(const std::string& parent, Notify tell)
      : folder(parent, head.time), notify(std::move(tell)) {
    std::string line;
    append_line(line, head);
    folder.add(line);
  }

  void hear(const Event& event) {
    const std::size_t weight = weight_of(event);
    const bool last = std::holds_alternative<event::ApplicationEnded>(event.body);
    const std::scoped_lock lock(mutex);
    if (closed) return;
    if (!last &&
        waiting_bytes + weight > (is_detail(event.body) ? room_for_detail : room_for_all)) {
      ++dropped;
      return;
    }
    waiting.push_back(event);
    const bool was_due = std::exchange(waiting_bytes, waiting_bytes + weight) >= batch_bytes;
    closed = last;
    if (closed || (!was_due && waiting_bytes >= batch_bytes)) changed.notify_all();
  }

  /// Returns whether all was written, or given up, in that time.
  bool close(Seconds patience) {
    std::unique_lock lock(mutex);
    closed = true;
    changed.notify_all();
    return changed.wait_for(lock, patience, [this] { return done; });
  }

  void tell(std::string_view text) {
    const std::scoped_lock lock(telling);
    if (notify) notify(fmt::format("the event log {} {}", folder.path(), text));
  }

  void write_until_closed() {
    std::vector<Event> batch;
    std::string lines;
    Stopwatch silence;
    for (bool last = false; !last; batch.clear(), lines.clear()) {
      std::unique_lock lock(mutex);
      changed.wait_for(lock, Seconds(folder.pause()),
                       [this] { return closed || waiting_bytes >= batch_bytes; });
      last = closed;
      batch.swap(waiting);
      waiting_bytes = 0;
      const std::size_t lost = std::exchange(dropped, 0);
      lock.unlock();
      if (lost > 0) note_loss(lost, batch);
      for (const Event& event : batch) append_line(lines, event);
      if (lines.empty() && silence.seconds() < longest_silence) continue;
      if (lines.empty()) append_sign_of_life(lines, age.seconds());
      folder.add(lines);
      silence = {};
    }
  }

  /// In the log it stands where the events are missing, which is before any `ApplicationEnded`.
  void note_loss(std::size_t events, std::vector<Event>& batch) {
    all_dropped += events;
    const auto text = fmt::format("the event log lacks {} events here", events);
    const double seconds = batch.empty() ? age.seconds() : batch.back().seconds;
    batch.insert(batch.end() - (batch.empty() ? 0 : 1), {seconds, event::Notice{text}});
  }

  void work() {
    std::string failure;
    try {
      write_until_closed();
      if (all_dropped > 0) {
        failure = fmt::format("lacks {} events, as its storage was too slow", all_dropped);
      }
    } catch (const std::exception& error) {
      failure = fmt::format("stops short: {}", error.what());
    }
    if (!failure.empty()) tell(failure);
    const std::scoped_lock lock(mutex);
    closed = done = true;
    waiting = {};
    changed.notify_all();
  }

  const Stopwatch age;
  const LogHead head = head_of_this_process();
  LogFolder folder;
  std::size_t all_dropped = 0;

  std::mutex telling;  // For `notify`, which comes back to `hear`.
  Notify notify;

  std::mutex mutex;  // For the rest.
  std::condition_variable changed;
  std::vector<Event> waiting;
  std::size_t waiting_bytes = 0;
  std::size_t dropped = 0;
  bool closed = false;
  bool done = false;
};

namespace {

struct OpenLogs {
  std::mutex mutex;
  std::vector<std::shared_ptr<LogWriter::Shared>> all;
};

OpenLogs& open_logs() {
  static auto* const logs = new OpenLogs;  // A signal may come while the program exits.
  return *logs;
}

}  // namespace

LogWriter::LogWriter(const std::string& folder, Notify notify)
    : shared_(std::make_shared<Shared>(folder, std::move(notify))) {
  thread_ = std::thread([shared = shared_] { shared->work(); });
  const std::scoped_lock lock(open_logs().mutex);
  open_logs().all.push_back(shared_);
}

LogWriter::~LogWriter() {
  if (shared_->close(Seconds(15))) {
    thread_.join();
  } else {
    thread_.detach();
    shared_->tell("may stop short: its storage has not taken the last lines in 15 seconds");
  }
  const std::scoped_lock lock(shared_->telling, open_logs().mutex);
  shared_->notify = nullptr;
  std::erase(open_logs().all, shared_);
}

void LogWriter::hear(const Event& event) { shared_->hear(event); }

void end_event_logs(const std::string& error) {
  const std::scoped_lock lock(open_logs().mutex);
  for (const auto& log : open_logs().all) {
    log->hear({log->age.seconds(), event::ApplicationEnded{error}});
    log->close(Seconds(3));
  }
}

}  // namespace hibana::detail
