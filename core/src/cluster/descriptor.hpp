#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "hibana/errors.hpp"

namespace hibana::detail {

/// Closes a file descriptor as it goes.
class Descriptor {
 public:
  /// Takes what a system call returned. If that failed, throws a `JobError` about `name`.
  Descriptor(int number, const std::string& name) : number_(number) {
    if (number < 0) throw JobError(name + ": " + std::generic_category().message(errno));
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

}  // namespace hibana::detail
