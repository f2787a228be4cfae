#pragma once

// Orders as they cross from a driver to one executor. A stage crosses once for all of its tasks,
// and a broadcast once for as long as the driver holds it.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "plan/messages.hpp"

namespace hibana::detail {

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

class OrderEncoder {
 public:
  Chunks encode(Order order);

 private:
  int stage_ = 0;
  std::map<std::uint64_t, std::weak_ptr<ParcelContent>> broadcasts_;
};

class OrderDecoder {
 public:
  /// The order or, for a task whose arguments could not be decoded, the report of that.
  std::variant<Order, TaskReport> decode(Chunks message);

 private:
  std::shared_ptr<const Stage> stage_;
  std::optional<Failure> stage_failure_;
  Attachments broadcasts_;
};

}  // namespace hibana::detail
