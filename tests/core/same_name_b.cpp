#include <gmock/gmock.h>

#include "hibana/hibana.hpp"

hibana::Dataset<std::int64_t> add_one(const hibana::Dataset<std::int64_t>& numbers);

namespace {

auto transformed(const hibana::Dataset<std::int64_t>& numbers) {
  return numbers.map([](std::int64_t x) { return x * 10; });
}

TEST(Functions, WithOneTypeNameInTwoFilesStayApartOnExecutors) {
  hibana::Context context({.master = "local-cluster[1,1,512]"});
  EXPECT_THAT(transformed(add_one(context.range(2))).collect(), testing::ElementsAre(10, 20));
}

}  // namespace
