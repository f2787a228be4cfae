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

void serve(const Requests& requests) {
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
  using namespace hibana::benchmark;
  return hibana::run(argc, argv, [](hibana::Context& ctx) {
    Requests all = requests(ctx);
    all.merge(engine_requests(ctx));
    serve(all);
  });
}
