#include "families.hpp"

namespace hibana::benchmark {

Requests requests(Context& ctx) {
  Requests all = engine_requests(ctx);
  all.merge(word_requests(ctx));
  all.merge(pair_requests(ctx));
  return all;
}

}  // namespace hibana::benchmark
