#include "hibana/io/decimal.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "hibana/io/digits.hpp"

namespace hibana {
namespace {

TEST(Decimals, PrintExactlyWhatTheyRead) {
  for (const auto& [text, printed] : {std::pair{"0.30", "0.3"},
                                      {"+5.", "5"},
                                      {"-.05", "-0.05"},
                                      {"1.5e3", "1500"},
                                      {"15E-4", "0.0015"},
                                      {"-0.0", "0"},
                                      {"1e20", "100000000000000000000"},
                                      {"9007199254740993", "9007199254740993"}}) {
    EXPECT_EQ(parse_decimal(text).value().str(), printed);
  }
}

TEST(Decimals, RefuseWhatIsNoNumber) {
  for (const char* text :
       {"", ".", "-", "e5", "1e", "1.2.3", "1,5", "nan", "inf", "0x10", "5-", "+-1"}) {
    EXPECT_FALSE(parse_decimal(text)) << text;
  }
}

TEST(Decimals, SayWhenDigitsWereDropped) {
  EXPECT_TRUE(parse_decimal("0.1234567890123456789").value().rounded);
  EXPECT_FALSE(parse_decimal("1.5000000000000000000000").value().rounded);
}

TEST(Digits, AreWrittenAsToStringWritesThem) {
  std::mt19937_64 random(1);
  const auto written = [](auto number) {
    std::array<char, digits_room> text{};
    return std::string(text.data(), write_digits(text.data(), number));
  };
  for (std::int64_t half = 0; half <= 10'000; ++half) {
    const auto any = static_cast<std::int64_t>(random()) >> (random() % 64);
    for (const std::int64_t number : {half, half * 10'000, half * 10'001, any}) {
      ASSERT_EQ(written(number), std::to_string(number));
    }
  }
  EXPECT_EQ(written(~std::uint64_t{0}), "18446744073709551615");
}

TEST(Decimals, ConvertAsStrtodDoes) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    std::string text = std::to_string(random() >> (5 + (random() % 58)));
    text.insert(random() % text.size(), ".");
    if (i % 2 == 0) text += "e" + std::to_string(static_cast<int>(random() % 80) - 40);
    ASSERT_EQ(parse_decimal(text).value().to_double(), std::strtod(text.c_str(), nullptr)) << text;
  }
}

}  // namespace
}  // namespace hibana
