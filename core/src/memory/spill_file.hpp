#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <utility>

#include "hibana/serial/bytes.hpp"

namespace hibana::detail {

/// Where an executor's pages go when they leave memory. The file is made on first use and has no
/// name, so no one else can open it and it cannot outlive the process. Safe from any thread.
class SpillFile {
 public:
  struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  explicit SpillFile(std::string folder) : folder_(std::move(folder)) {}
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile();

  /// A full disk is a `JobError`.
  Extent write(const Chunks& bytes);
  [[nodiscard]] Chunks read(Extent extent) const;
  /// Gives the space back to the file system: at once if it is large, and else with the last one.
  void free(Extent extent) noexcept;
  /// All that it has ever been given.
  [[nodiscard]] std::uint64_t written() const { return written_; }

 private:
  Extent allocate(std::uint64_t size);
  [[noreturn]] void fail(int error) const;

  std::string folder_;
  std::mutex mutex_;
  int descriptor_ = -1;  // Open while there are extents.
  std::uint64_t end_ = 0;
  std::uint64_t extents_ = 0;
  std::atomic<std::uint64_t> written_ = 0;
};

}  // namespace hibana::detail
