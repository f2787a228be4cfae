// Estimates pi by throwing darts at a square and counting those inside its quarter circle.
//
//     pi [--master URL]
#include <cstdio>
#include <hibana/hibana.hpp>

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    constexpr std::int64_t darts = 100'000'000;
    const auto inside = [](std::int64_t dart) {
      const std::uint64_t bits = hibana::mix(dart);  // The same dart lands the same way anywhere.
      const double x = static_cast<double>(bits >> 32U) / 0x1p32;
      const double y = static_cast<double>(bits & 0xffffffffU) / 0x1p32;
      return x * x + y * y < 1;
    };
    const std::int64_t hits = context.range(darts).filter(inside).count();
    std::printf("pi is about %.3f\n", 4.0 * static_cast<double>(hits) / darts);
  });
}
