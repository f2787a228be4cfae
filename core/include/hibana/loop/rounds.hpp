#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

namespace hibana {
namespace detail {

template <class T>
struct RoundsResult {
  void return_value(T result) { value.emplace(std::move(result)); }
  std::optional<T> value;
};

template <>
struct RoundsResult<void> {
  void return_void() {}
};

}  // namespace detail

/// The return type of a function that takes part in a resident loop: one that `co_await`s rounds,
/// or other such functions, and then `co_return`s a `T`. It starts when it is awaited, so await it
/// in the statement that calls it, while its arguments live.
template <class T = void>
class [[nodiscard]] Rounds {
 public:
  using value_type = T;

  struct promise_type : detail::RoundsResult<T> {
    struct ResumeCaller : std::suspend_always {
      void await_suspend(std::coroutine_handle<promise_type> self) const noexcept {
        if (std::exchange(self.promise().handed_over, true)) self.promise().caller.resume();
      }
    };

    Rounds get_return_object() { return Rounds(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { error = std::current_exception(); }

    std::coroutine_handle<> caller;
    std::exception_ptr error;
    // Whichever comes second, the caller's suspension or this function's end, goes on with the
    // caller. Unlike symmetric transfer, this keeps the stack flat without tail calls.
    bool handed_over = false;
  };

  Rounds(Rounds&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Rounds& operator=(Rounds&&) = delete;
  ~Rounds() {
    if (handle_) handle_.destroy();
  }

  [[nodiscard]] bool await_ready() const noexcept { return handle_.done(); }

  bool await_suspend(std::coroutine_handle<> caller) noexcept {
    handle_.promise().caller = caller;
    handle_.resume();
    return !std::exchange(handle_.promise().handed_over, true);
  }

  T await_resume() {
    auto& promise = handle_.promise();
    if (promise.error) std::rethrow_exception(promise.error);
    if constexpr (!std::is_void_v<T>) return std::move(*promise.value);
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Rounds(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace hibana
