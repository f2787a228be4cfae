#pragma once

#include "requests.hpp"

namespace hibana::benchmark {

Requests engine_requests(Context& ctx);
Requests word_requests(Context& ctx);
Requests pair_requests(Context& ctx);

}  // namespace hibana::benchmark
