// Runs the fuzz targets on fixed inputs, with no fuzzer.

#include <gtest/gtest.h>

#include "bundle.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

class FuzzTarget : public ::testing::TestWithParam<const Target*> {};

// A seed that is refused would leave the code behind the refusal unfuzzed.
TEST_P(FuzzTarget, ReadsAndUsesEverySeed) {
  const auto seeds = GetParam()->seeds();
  EXPECT_FALSE(seeds.empty());
  for (const std::string& seed : seeds)
    EXPECT_NO_THROW(GetParam()->run(seed)) << seed.substr(0, 60);
}

TEST_P(FuzzTarget, RefusesWhatOnceBrokeIt) {
  for (const auto& [name, input] :
       read_folder(project_path("fuzz/refused/").append(GetParam()->name))) {
    EXPECT_THROW(GetParam()->run(input), InputError) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, FuzzTarget, ::testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& test) { return std::string(test.param->name); });

}  // namespace
}  // namespace hibana::fuzz
