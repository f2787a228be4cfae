#pragma once

#include <cstdint>
#include <memory>
#include <tuple>
#include <typeinfo>
#include <utility>

#include "hibana/serial/codec.hpp"

namespace hibana {

/// The type of `fn`.
template <auto Function>
struct Fn {
  template <class... Args>
  static auto operator()(Args&&... args) -> decltype(Function(std::forward<Args>(args)...)) {
    return Function(std::forward<Args>(args)...);
  }
};

/// A named function in a form that can travel to executors: `lines.map(hibana::fn<parse>)`.
template <auto Function>
inline constexpr Fn<Function> fn{};

namespace detail {

/// A function travels as a key into a table that every process of a program fills at start-up.
using FunctionKey = std::uint64_t;
using FunctionDecoder = std::shared_ptr<const void> (*)(Reader&);

FunctionKey register_function(const char* type_name, FunctionDecoder decoder);
FunctionDecoder find_function(FunctionKey key);

template <class Signature>
class Closure;

/// A function that captures nothing, with its trailing arguments: the only form in which code
/// reaches an executor.
template <class Result, class... Params>
class Closure<Result(Params...)> {
 public:
  Closure() = default;

  template <class F, class... Bound>
  static Closure bind(F function, Bound... bound) {
    return Closure(std::make_shared<Holder<F, Bound...>>(
        std::tuple<F, Bound...>(function, std::move(bound)...)));
  }

  Result operator()(Params... params) const {
    return callable_->call(std::forward<Params>(params)...);
  }
  explicit operator bool() const { return callable_ != nullptr; }

 private:
  friend struct Codec<Closure>;

  struct Callable {
    virtual ~Callable() = default;
    virtual Result call(Params... params) const = 0;
    virtual void write(Writer& out) const = 0;
  };

  template <class... Parts>
  struct Holder final : Callable {
    explicit Holder(std::tuple<Parts...>&& held) : parts(std::move(held)) {}

    Result call(Params... params) const override {
      return std::apply(
          [&](const auto& function, const auto&... bound) -> Result {
            return function(std::forward<Params>(params)..., bound...);
          },
          parts);
    }

    void write(Writer& out) const override {
      hibana::encode(out, key);
      hibana::encode(out, parts);
    }

    static std::shared_ptr<const void> read(Reader& in) {
      return std::shared_ptr<const Callable>(
          std::make_shared<Holder>(hibana::decode<std::tuple<Parts...>>(in)));
    }

    static inline const FunctionKey key = register_function(typeid(Holder).name(), &read);
    std::tuple<Parts...> parts;
  };

  explicit Closure(std::shared_ptr<const Callable> callable) : callable_(std::move(callable)) {}

  std::shared_ptr<const Callable> callable_;
};

}  // namespace detail

template <class Signature>
struct Codec<detail::Closure<Signature>> {
  using Closure = detail::Closure<Signature>;

  static void encode(Writer& out, const Closure& closure) {
    hibana::encode(out, static_cast<bool>(closure));
    if (closure) closure.callable_->write(out);
  }

  static Closure decode(Reader& in) {
    if (!hibana::decode<bool>(in)) return {};
    const auto read = detail::find_function(hibana::decode<detail::FunctionKey>(in));
    return Closure(std::static_pointer_cast<const typename Closure::Callable>(read(in)));
  }
};

}  // namespace hibana
