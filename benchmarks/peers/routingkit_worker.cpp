// RoutingKit's contraction hierarchy, answering the requests of benchmarks/worker/index.

#include <routingkit/constants.h>
#include <routingkit/contraction_hierarchy.h>
#include <routingkit/vector_io.h>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <ranges>
#include <string>
#include <vector>

namespace {

using Numbers = std::vector<unsigned>;
using Words = std::vector<std::string>;
using Hierarchy = RoutingKit::ContractionHierarchy;
using Query = RoutingKit::ContractionHierarchyQuery;

Numbers read_numbers(const std::string& path) { return RoutingKit::load_vector<unsigned>(path); }

unsigned digest(unsigned from, unsigned to, unsigned cost) {
  return (cost == RoutingKit::inf_weight ? 1 : cost) * ((2 * (from ^ (to << 7U))) + 1);
}

/// Times work that returns a digest.
void reply(auto work) {
  const auto start = std::chrono::steady_clock::now();
  const unsigned sum = work();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("{\"seconds\": %.9f, \"digest\": %u}\n", taken.count(), sum);
  std::fflush(stdout);
}

/// Takes the count of vertices, a file of starts, ends and costs, and where to keep the result.
void build(Hierarchy& hierarchy, const Words& words) {
  const Numbers arcs = read_numbers(words.at(2));
  const auto column = [&](int first) {
    return arcs | std::views::drop(first) | std::views::stride(3) | std::ranges::to<Numbers>();
  };
  const Numbers starts = column(0);
  const Numbers ends = column(1);
  const Numbers costs = column(2);
  reply([&] {
    hierarchy = Hierarchy::build(std::stoul(words.at(1)), starts, ends, costs);
    return 0U;
  });
  hierarchy.save_file(words.at(3));
}

void pairs(const Hierarchy& hierarchy, const Numbers& from, const Numbers& to, bool with_links) {
  Query query(hierarchy);
  reply([&] {
    unsigned sum = 0;
    for (const auto [start, end] : std::views::zip(from, to)) {
      query.reset().add_source(start).add_target(end).run();
      if (with_links) query.get_arc_path();
      sum += digest(start, end, query.get_distance());
    }
    return sum;
  });
}

/// Each thread pins the targets once, and takes a share of the sources.
unsigned fill_matrix(const Hierarchy& hierarchy, const Numbers& from, const Numbers& to) {
  unsigned sum = 0;
#pragma omp parallel reduction(+ : sum)
  {
    Query query(hierarchy);
    query.reset().pin_targets(to);
    Numbers costs(to.size());
#pragma omp for schedule(dynamic, 16)
    for (const unsigned start : from) {
      query.reset_source().add_source(start).run_to_pinned_targets();
      query.get_distances_to_targets(costs.data());
      for (std::size_t at = 0; at < to.size(); ++at) sum += digest(start, to[at], costs[at]);
    }
  }
  return sum;
}

void matrix(const Hierarchy& hierarchy, const Numbers& from, const Numbers& to) {
  reply([&] { return fill_matrix(hierarchy, from, to); });
}

}  // namespace

int main() {
  Hierarchy hierarchy;
  for (std::string line; std::getline(std::cin, line);) {
    const auto words = line | std::views::split('\t') | std::ranges::to<Words>();
    if (words.at(0) == "build") {
      build(hierarchy, words);
    } else if (words[0] == "open") {
      hierarchy = Hierarchy::load_file(words.at(1));
      reply([] { return 0U; });
    } else if (words[0] == "matrix") {
      matrix(hierarchy, read_numbers(words.at(1)), read_numbers(words.at(2)));
    } else {
      pairs(hierarchy, read_numbers(words.at(1)), read_numbers(words.at(2)), words[0] == "routes");
    }
  }
}
