#pragma once

// What a fuzz target is, and what all of them use. docs/architecture.md says how they are run.

#include <optional>
#include <source_location>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/errors.hpp"
#include "hibana/function_ref.hpp"

namespace hibana {
class Context;
}

namespace hibana::fuzz {

struct Target {
  std::string_view name;
  /// Reads the input and uses what it holds. Any exception but an `InputError` is a finding.
  void (*run)(std::string_view input);
  /// Sound inputs to start from, beside those in `fuzz/seeds/NAME/`.
  std::vector<std::string> (*make_seeds)() = nullptr;

  [[nodiscard]] std::vector<std::string> seeds() const;
};

extern const Target binary, checkpoint, cluster_text, event_log, frame_csv, hadoop, messages, model,
    network, progress, route_index, rows, saved_network, settings, table, web_request;

[[nodiscard]] std::span<const Target* const> targets();

/// A path in the project's sources.
[[nodiscard]] std::string project_path(std::string_view path);

/// One for the whole process, with one thread.
[[nodiscard]] Context& context();

/// An oracle. Throws a `std::logic_error` unless it holds.
void expect(bool holds, std::source_location place = std::source_location::current());

/// Tries several uses of one input, so that an early refusal does not hide a fault in a later use.
class Uses {
 public:
  void operator()(FunctionRef<void()> use);
  /// Throws the first `InputError`, if there was one.
  void finish() const;

 private:
  std::optional<std::string> refusal_;
};

/// Expects the same text from `read(1)` and `read(3)`, or else the same `InputError`, and throws
/// that.
void expect_same_in_parts(FunctionRef<std::string(int parts)> read);

}  // namespace hibana::fuzz
