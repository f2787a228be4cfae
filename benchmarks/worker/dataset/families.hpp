#pragma once

#include "requests.hpp"

namespace hibana::benchmark {

Requests word_requests(Context& ctx);
Requests pair_requests(Context& ctx);

}  // namespace hibana::benchmark
