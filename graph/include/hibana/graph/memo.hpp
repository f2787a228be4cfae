#pragma once

#include <memory>
#include <mutex>

#include "hibana/serial/codec.hpp"

namespace hibana::graph::detail {

/// A value that is derived from its owner when first needed, by any thread. A copy of the owner may
/// be changed, so a copy of this is empty.
template <class T>
class Memo {
 public:
  Memo() = default;
  Memo(const Memo& /*other*/) noexcept {}
  Memo& operator=(const Memo& /*other*/) noexcept {  // NOLINT(*-self-assign*): it takes nothing.
    value_.reset();
    return *this;
  }

  const T& get(const auto&... arguments) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = std::make_shared<const T>(arguments...);
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const T> value_;
};

}  // namespace hibana::graph::detail

template <class T>
struct hibana::Codec<hibana::graph::detail::Memo<T>> {
  static void encode(Writer& /*out*/, const graph::detail::Memo<T>& /*memo*/) {}
  static graph::detail::Memo<T> decode(Reader& /*in*/) { return {}; }
};
