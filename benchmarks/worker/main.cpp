// Hibana's side of the rows on graphs and ratings, written on the public API. It also suits a
// profiler:
//
//     printf 'graph road.wel\npaths 0\npaths 0\n' | perf record hibana_benchmark_worker
#include "requests.hpp"

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& ctx) {
    using namespace hibana::benchmark;
    serve({engine_requests(ctx), graph_requests(ctx), rating_requests(ctx)});
  });
}
