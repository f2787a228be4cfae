#pragma once

// What crosses from a driver to one executor. A stage crosses once for all of its tasks, and a
// broadcast once, for as long as the driver holds them.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>

#include "plan/messages.hpp"

namespace hibana::detail {

/// News of other executors: where each listens, or an empty address if it is gone.
using Addresses = std::map<ExecutorId, std::string>;

template <class T>
Chunks to_chunks(const T& value) {
  Writer out;
  encode(out, value);
  return std::move(out).finish();
}

template <class T>
T from_chunks(Chunks chunks) {
  Reader in(std::move(chunks));
  return decode<T>(in);
}

Chunks encode_addresses(const Addresses& addresses);

class OrderEncoder {
 public:
  Chunks encode(Order order);

 private:
  std::map<int, std::weak_ptr<const Stage>> stages_;
  std::map<std::uint64_t, std::weak_ptr<ParcelContent>> broadcasts_;
};

class OrderDecoder {
 public:
  /// A task whose arguments could not be decoded becomes the report of that.
  std::variant<Order, Addresses, TaskReport> decode(Chunks message);

 private:
  std::map<int, std::variant<std::shared_ptr<const Stage>, Failure>> stages_;
  Attachments broadcasts_;
};

}  // namespace hibana::detail
