// Hibana's side of the rows on datasets, written on the public API. It also suits a profiler:
//
//     printf 'cache-pairs 20000000 1\nsort-cached\n' | perf record hibana_dataset_worker
#include "requests.hpp"

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& ctx) {
    using namespace hibana::benchmark;
    serve({engine_requests(ctx), word_requests(ctx), pair_requests(ctx)});
  });
}
