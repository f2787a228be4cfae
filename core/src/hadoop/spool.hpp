#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hibana::detail {

/// Bytes that wait to be sent. The last few megabytes are in memory, and any before them are in a
/// file of the temporary folder that has no name.
class Spool {
 public:
  /// Messages name the `destination`.
  explicit Spool(std::string destination) : destination_(std::move(destination)) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  /// A full disk is a `JobError`.
  void append(std::string_view bytes);
  [[nodiscard]] std::uint64_t size() const { return on_disk_ + tail_.size(); }
  /// Fills some of `out`, and none only at the end.
  std::size_t read_at(std::uint64_t offset, std::span<char> out) const;

 private:
  void write_to_disk(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string destination_;
  int descriptor_ = -1;
  std::uint64_t on_disk_ = 0;
  std::string tail_;
};

}  // namespace hibana::detail
