#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "hibana/events.hpp"

namespace hibana {

/// What a user should be told of an event, if anything: a notice, or that an executor was lost.
[[nodiscard]] std::optional<std::string> notice_in(const Event& event);

/// Such as `iteration 3, loss 0.25`.
[[nodiscard]] std::string summary_of(const event::LoopStep& step);

/// A program's standard error, on which it shows notices and progress. `run` has one, and a program
/// that makes its own `Context` can give it a console's `listener`. Safe from any thread.
///
/// On a terminal, progress is one line that is rewritten, and that is gone when a job returns.
/// Elsewhere it is a plain line now and then. It has no thread and no clock: events move it.
class Console {
 public:
  struct Options {
    std::string prefix;                  ///< For each line that stays.
    std::string notice_kind = "notice";  ///< With none, notices are left to the program.
    int descriptor = 2;
  };

  Console() : Console(Options{}) {}
  explicit Console(Options options);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  /// For one context, which must not outlive the console. `progress` is as in `Settings`.
  [[nodiscard]] Listener listener(bool progress = true);

  /// Writes the line `KIND: TEXT`, with control characters made harmless.
  void say(std::string_view kind, std::string_view text);

  /// While it is held, the live line stays off the terminal, so that others may write there.
  void hold_line(bool held);

 private:
  class Screen;
  std::unique_ptr<Screen> screen_;
};

}  // namespace hibana
