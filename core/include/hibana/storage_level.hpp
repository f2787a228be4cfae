#pragma once

#include <cstdint>

namespace hibana {

/// How `persist` keeps a dataset's partitions: `data.persist({.serialised = true})`.
struct StorageLevel {
  enum class Medium : std::uint8_t {
    memory_and_disk,  ///< What does not fit goes to disk.
    memory,           ///< What does not fit is dropped, and computed again when it is needed.
    disk,
  };

  Medium medium = Medium::memory_and_disk;
  bool serialised = false;  ///< As bytes, which are smaller than objects and slower to read.
  bool replicated = false;  ///< With a copy on a second executor, if there is one.

  bool operator==(const StorageLevel&) const = default;
};

}  // namespace hibana
