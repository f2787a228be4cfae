#include <mutex>
#include <unordered_map>

#include "hibana/errors.hpp"
#include "hibana/serial/closure.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::detail {
namespace {

struct FunctionTable {
  std::mutex mutex;
  std::unordered_map<FunctionKey, FunctionDecoder> decoders;
};

FunctionTable& function_table() {
  static FunctionTable table;
  return table;
}

}  // namespace

// Lambdas in two files can share a type name, so the key is the name and its ordinal among equal
// names. One program registers them in the same order in every process.
FunctionKey register_function(const char* type_name, FunctionDecoder decoder) {
  auto& table = function_table();
  const std::scoped_lock lock(table.mutex);
  for (std::uint64_t ordinal = 0;; ++ordinal) {
    const FunctionKey key = hash_bytes(type_name, ordinal);
    if (table.decoders.emplace(key, decoder).second) return key;
  }
}

FunctionDecoder find_function(FunctionKey key) {
  auto& table = function_table();
  const std::scoped_lock lock(table.mutex);
  const auto found = table.decoders.find(key);
  if (found == table.decoders.end()) {
    throw JobError(
        "an executor lacks a function of the driver's; link its library into the program");
  }
  return found->second;
}

}  // namespace hibana::detail
