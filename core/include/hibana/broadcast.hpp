#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "hibana/serial/parcel.hpp"

namespace hibana {
namespace detail {

struct BroadcastValue {
  std::uint64_t id = 0;
  Parcel parcel;
};

BroadcastValue make_broadcast(Parcel parcel);
void encode_broadcast(Writer& out, const BroadcastValue& value);
BroadcastValue decode_broadcast(Reader& in);

}  // namespace detail

/// A read-only value that goes to each executor once, however many tasks use it. Make it with
/// `Context::broadcast` and pass it as a trailing argument.
template <class T>
class Broadcast {
 public:
  Broadcast() = default;
  explicit Broadcast(detail::BroadcastValue source)
      : source_(std::move(source)), value_(source_.parcel.share<T>()) {}

  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_.get(); }
  /// A handle owns nothing that a copy of it would add to.
  [[nodiscard]] static std::size_t heap_bytes() { return 0; }

 private:
  friend struct Codec<Broadcast>;

  detail::BroadcastValue source_;
  std::shared_ptr<const T> value_;
};

template <class T>
struct Codec<Broadcast<T>> {
  static void encode(Writer& out, const Broadcast<T>& broadcast) {
    detail::encode_broadcast(out, broadcast.source_);
  }
  static Broadcast<T> decode(Reader& in) {
    auto source = detail::decode_broadcast(in);
    return source.parcel ? Broadcast<T>(std::move(source)) : Broadcast<T>();
  }
};

}  // namespace hibana
