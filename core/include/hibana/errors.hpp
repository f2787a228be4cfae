#pragma once

#include <memory>
#include <stdexcept>
#include <string>

namespace hibana {

/// The base of Hibana's exceptions. Each keeps its type from executor to driver.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file, argument or setting is wrong. The message gives the place, the bad value and the cure.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The input was sound but the job could not finish: a task threw, a disk filled, executors died.
class JobError : public Error {
 public:
  using Error::Error;
};

/// A user's function threw an exception that is not Hibana's, in each of a task's attempts.
class TaskError : public JobError {
 public:
  TaskError(std::string type_name, std::string message, std::string stage, int partition);

  /// Such as `std::out_of_range`.
  [[nodiscard]] const std::string& type_name() const;
  /// The exception's own `what()`, or empty if it is no `std::exception`.
  [[nodiscard]] const std::string& message() const;
  /// The stage by its operators, such as `range > map > count`.
  [[nodiscard]] const std::string& stage() const;
  [[nodiscard]] int partition() const;

 private:
  struct Facts;
  std::shared_ptr<const Facts> facts_;  // Shared, so that copying cannot throw.
};

/// The job was called off, by `Context::cancel_all_jobs` or a `CancelScope`.
class Cancelled : public JobError {
 public:
  using JobError::JobError;
};

}  // namespace hibana
