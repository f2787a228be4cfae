#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "hibana/hibana.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::testing {

/// A fixture whose executors have 4 MB each, so that a few megabytes of data must spill.
class SmallExecutors : public ::testing::TestWithParam<std::string> {
 protected:
  /// The bytes of disk under the executors' spill files, which only their descriptors lead to.
  [[nodiscard]] std::uint64_t spilled() const {
    namespace fs = std::filesystem;
    std::uint64_t bytes = 0;
    for (const int process : processes) {
      for (const auto& file : fs::directory_iterator("/proc/" + std::to_string(process) + "/fd")) {
        std::error_code closed;
        if (!fs::read_symlink(file, closed).string().starts_with(folder.path())) continue;
        if (const auto size = fs::file_size(file, closed); !closed) bytes += size;
      }
    }
    return bytes;
  }

  [[nodiscard]] Settings small() const {
    return {.master = GetParam(),
            .executor_memory = 4U << 20U,
            .checkpoint_dir = folder.path(),
            .local_dir = folder.path()};
  }

  ScratchFolder folder;
  std::vector<int> processes;
  Context context{small(), [this](const Event& happened) {
                    if (const auto* joined = std::get_if<event::ExecutorJoined>(&happened.body)) {
                      processes.push_back(joined->process);
                    }
                  }};
};

inline auto small_masters() {
  return ::testing::Values(std::string("local[2]"), std::string("local-cluster[2,1,4]"));
}

}  // namespace hibana::testing
