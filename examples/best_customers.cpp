// Joins orders to customers, ranks the customers by what they spent, and counts the orders that
// match nobody on the way.
//
//     best_customers [--master URL]
#include <cstdio>
#include <hibana/hibana.hpp>

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    const auto names = context.parallelize<std::pair<int, std::string>>(
        {{1, "north shop"}, {2, "south shop"}, {3, "east shop"}});
    const auto orders = context.parallelize<std::pair<int, long>>(
        {{1, 30}, {2, 45}, {1, 25}, {9, 10}, {3, 5}, {8, 70}});

    const auto strays = context.accumulator<long>(0);
    const auto known = [](const auto& match, const auto& count) {
      if (!match.second) count.add(1);
      return match.second.has_value();
    };
    const auto ranking =
        orders.left_outer_join(names)
            .values()
            .filter(known, strays)
            .map([](const auto& match) { return std::pair{*match.second, match.first}; })
            .reduce_by_key(std::plus{})
            .sort_by([](const auto& total) { return total.second; }, {.descending = true});

    for (const auto& [name, spent] : ranking.take(2)) std::printf("%s %ld\n", name.c_str(), spent);
    std::printf("%ld orders match no customer\n", strays.value());
  });
}
