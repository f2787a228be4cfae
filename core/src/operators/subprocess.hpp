#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/function_ref.hpp"

namespace hibana::detail {

/// A program that runs with pipes for its standard streams. If this is destroyed first, the
/// program is killed, with whatever it started.
class Subprocess {
 public:
  using Receive = FunctionRef<void(std::string_view)>;

  explicit Subprocess(std::vector<std::string> words);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  /// Writes to the program, and hands over what it prints meanwhile. `receive` is called many times
  /// a second, if need be with nothing, and may throw. False means that the program has ended.
  bool feed(std::string_view input, Receive receive);
  /// Ends the input and hands over the remaining output. A failure is a `JobError`.
  void finish(Receive receive);

 private:
  class Pipe {
   public:
    Pipe();
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe();

    int reading = -1;
    int writing = -1;
  };

  void exchange(std::string_view& input, Receive receive);
  bool ended();

  std::string name_;
  // The reading end of `input_` stays open here too, so that writing never raises SIGPIPE.
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  std::vector<char> buffer_;
  std::string last_errors_;
  pid_t process_ = 0;
  std::optional<int> status_;
};

}  // namespace hibana::detail
