#pragma once

#include <stdexcept>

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

}  // namespace hibana
