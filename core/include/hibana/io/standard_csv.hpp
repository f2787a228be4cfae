#pragma once

// A field such as `"a,\\b"` means something else if Spark wrote it. But Spark quotes either every
// field or only those that need it. So a file that has such a field is given one of each kind.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace hibana {

enum class Separator : std::uint8_t;

/// Passes a file of standard CSV on, with at most one field's quotes changed. Since the rows to
/// come may have no field that could be, it holds back one that has.
class StandardCsv {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit StandardCsv(Sink sink, std::string separator = ",");
  StandardCsv(Sink sink, Separator separator);

  /// Whole rows, with their line endings.
  void write(std::string_view rows);
  void finish();
  /// In place of `finish`, for a caller that keeps what is held back.
  [[nodiscard]] std::string take_held();

 private:
  bool mark_held();

  Sink sink_;
  std::string separator_;
  std::string held_;
  bool in_doubt_ = false;
  bool marked_ = false;
};

}  // namespace hibana
