#pragma once

#include <gtest/gtest.h>

#include <string>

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
  return ::testing::Values(std::string("local[2]"), std::string("local-cluster[2,1,1024]"));
}

}  // namespace hibana::testing
