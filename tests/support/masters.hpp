#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "hibana/context.hpp"

namespace hibana::testing {

/// A fixture whose tests run on threads and on executor processes:
///
///     using Datasets = OnEveryMaster;
///     INSTANTIATE_TEST_SUITE_P(, Datasets, every_master());
class OnEveryMaster : public ::testing::TestWithParam<std::string> {
 protected:
  Context context{Settings{.master = GetParam()}};
};

inline auto every_master() {
  std::vector<std::string> masters{"local[2]", "local-cluster[2,1,1024]"};
#ifdef __SANITIZE_THREAD__
  masters.emplace_back("local[8]");  // More threads meet in more ways.
#endif
  return ::testing::ValuesIn(masters);
}

}  // namespace hibana::testing
