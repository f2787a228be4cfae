#include <gtest/gtest.h>

#include <cstdlib>

#include "hibana/context.hpp"

int main(int argc, char** argv) {
  hibana::serve_if_executor(argc, argv);
  setenv("RC_PARAMS", "seed=1 max_success=40 verbose_progress=0", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
