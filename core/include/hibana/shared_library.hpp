#pragma once

#include <string>

namespace hibana::detail {

/// A library that is loaded when it is first needed, so that start-up does not pay for it. It then
/// stays loaded.
class SharedLibrary {
 public:
  /// Becomes a pointer to any function.
  struct Symbol {
    void* address;

    template <class Function>
    // NOLINTNEXTLINE(google-explicit-constructor)
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  /// If the library or one of its symbols is missing, the `InputError` says "NEED (CAUSE); CURE".
  SharedLibrary(const std::string& file, std::string need, std::string cure);

  [[nodiscard]] Symbol operator[](const char* name) const;

 private:
  void* found(void* address) const;

  std::string need_;
  std::string cure_;
  void* handle_;
};

}  // namespace hibana::detail
