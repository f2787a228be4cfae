#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "hibana/context.hpp"
#include "hibana/stopwatch.hpp"

namespace hibana::benchmark {

/// What follows a request's name.
using Words = std::vector<std::string>;

/// The seconds that the work took, and figures by which to check its answer.
using Reply = std::map<std::string, double>;

/// By name. Those of one family share whatever the family has loaded.
using Requests = std::map<std::string, std::function<Reply(const Words&)>>;

Requests engine_requests(Context& ctx);
Requests graph_requests(Context& ctx);
Requests rating_requests(Context& ctx);
Requests word_requests(Context& ctx);
Requests pair_requests(Context& ctx);

/// Reads a request from each line of standard input, and answers with a line of JSON.
void serve(std::vector<Requests> families);

}  // namespace hibana::benchmark
