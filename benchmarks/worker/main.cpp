// Hibana's side of the benchmarks, written on the public API. It reads a request from each line and
// answers with a line of JSON. It also suits a profiler:
//
//     printf 'graph road.wel\npaths 0\npaths 0\n' | perf record hibana_benchmark_worker
#include <fmt/core.h>

#include <cstdio>
#include <iostream>
#include <ranges>

#include "requests.hpp"

namespace hibana::benchmark {
namespace {

void print(const Reply& reply) {
  std::string fields;
  for (const auto& [name, value] : reply) {
    fields += fmt::format(R"({}"{}": {})", fields.empty() ? "" : ", ", name, value);
  }
  fmt::print("{{{}}}\n", fields);
  std::fflush(stdout);
}

void serve(Context& ctx) {
  Requests requests = engine_requests(ctx);
  requests.merge(graph_requests(ctx));
  requests.merge(rating_requests(ctx));
  for (std::string line; std::getline(std::cin, line);) {
    // Between tabs, a path may hold spaces.
    auto words =
        line | std::views::split(line.contains('\t') ? '\t' : ' ') | std::ranges::to<Words>();
    if (words.empty() || !requests.contains(words[0])) throw InputError("unknown request: " + line);
    print(requests.at(words[0])({words.begin() + 1, words.end()}));
  }
}

}  // namespace
}  // namespace hibana::benchmark

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& ctx) { hibana::benchmark::serve(ctx); });
}
