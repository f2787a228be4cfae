#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "hibana/function_ref.hpp"

namespace hibana {

class Context;

namespace python {

/// The engine behind a `SparkContext`. Whatever keeps a dataset also keeps a `shared_ptr` to this.
class Application {
 public:
  struct State;
  explicit Application(std::unique_ptr<State> state);
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application();

  /// Returns `work(context)`, which runs without the GIL. Ctrl-C cancels its jobs and arrives as
  /// `KeyboardInterrupt`, and its notices reach Python. Throws if the application was stopped.
  template <class Work>
  auto run(Work work) {
    using Result = std::invoke_result_t<Work&, Context&>;
    if constexpr (std::is_void_v<Result>) {
      run_void(work);
    } else {
      std::optional<Result> result;
      run_void([&](Context& context) { result.emplace(work(context)); });
      return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access)
    }
  }

  [[nodiscard]] State& state() const { return *state_; }

 private:
  void run_void(FunctionRef<void(Context&)> work);

  std::unique_ptr<State> state_;
};

}  // namespace python
}  // namespace hibana
