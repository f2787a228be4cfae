#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "hibana/serial/codec.hpp"

namespace hibana::python {

struct WorkerCommand {
  std::vector<std::string> words;
  std::vector<std::string> environment;  ///< Each as `NAME=VALUE`, over this process's own.
};

/// For an executor process, whose Python and package may lie elsewhere than the driver's.
void set_worker_words(std::vector<std::string> words);

/// A process that runs Python functions, one task at a time. It is killed when this goes, with all
/// that it started.
class Worker {
 public:
  Worker(const std::vector<std::string>& words, const std::vector<std::string>& environment);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Transfers on it time out every few milliseconds.
  [[nodiscard]] int socket() const { return socket_; }
  [[nodiscard]] bool has_ended() const;
  /// For a worker that has hung up: how it ended.
  [[nodiscard]] std::string fate() const;

  /// The broadcasts that it has been sent.
  std::map<std::int64_t, std::weak_ptr<const std::string>> broadcasts;

 private:
  pid_t process_ = 0;
  int socket_ = -1;
};

/// An executor's idle workers. They are started as tasks first need them.
class WorkerPool {
 public:
  explicit WorkerPool(WorkerCommand command);

  [[nodiscard]] const WorkerCommand& command() const { return command_; }
  std::unique_ptr<Worker> take();
  void give_back(std::unique_ptr<Worker> worker);
  /// Ends the idle workers, and others as they come back.
  void close();

 private:
  WorkerCommand command_;
  std::vector<std::string> environment_;  // The whole of it, as it was when the pool was made.
  std::mutex mutex_;
  std::vector<std::unique_ptr<Worker>> idle_;
  bool closed_ = false;
};

/// How a step names its pool. An executor process has one of its own, with the same variables.
struct Workers {
  std::shared_ptr<WorkerPool> pool;
};

}  // namespace hibana::python

template <>
struct hibana::Codec<hibana::python::Workers> {
  static void encode(Writer& out, const python::Workers& workers);
  static python::Workers decode(Reader& in);
};
