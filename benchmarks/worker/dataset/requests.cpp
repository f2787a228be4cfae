#include "families.hpp"

namespace hibana::benchmark {

Requests requests(Context& ctx) {
  Requests all = word_requests(ctx);
  all.merge(pair_requests(ctx));
  return all;
}

}  // namespace hibana::benchmark
