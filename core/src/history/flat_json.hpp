#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace hibana::detail {

/// One JSON text as an array of its values, each before those inside it. Unlike a tree, it parses
/// line after line into the same memory.
class FlatJson {
 public:
  struct List {};
  struct Object {};

  struct Value {
    std::string_view key;  ///< Empty unless it is a member of an object.
    std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string_view, List,
                 Object>
        content;
    std::size_t extent = 1;  ///< Counts itself and all inside it.

    /// What lies directly inside it goes from `first` to `end`, by `next`.
    [[nodiscard]] const Value* first() const { return this + 1; }
    [[nodiscard]] const Value* end() const { return this + extent; }
    [[nodiscard]] const Value* next() const { return end(); }

    /// Null if there is none.
    [[nodiscard]] const Value* member(std::string_view name) const {
      for (const Value* one = first(); one != end(); one = one->next()) {
        if (one->key == name) return one;
      }
      return nullptr;
    }
  };

  /// The result lasts until the next call. Throws `InputError`.
  const Value& parse(std::string_view text);

 private:
  class Handler;

  std::vector<Value> values_;
  std::string texts_;
};

}  // namespace hibana::detail
