#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <set>
#include <string>

#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Hidden names too.
inline std::set<std::string> names_in(const std::string& path) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    names.insert(entry.path().filename());
  }
  return names;
}

class WithFiles : public OnEveryMaster {
 protected:
  /// A path that no earlier call gave.
  std::string fresh() { return folder.path("out-" + std::to_string(++paths_)); }

  ScratchFolder folder;

 private:
  int paths_ = 0;
};

}  // namespace hibana::testing
