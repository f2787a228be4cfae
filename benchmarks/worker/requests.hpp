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

/// What a worker answers. Each folder here defines it, on the public API, and is one program. That
/// reads a request from each line of standard input and answers with a line of JSON, which also
/// suits a profiler:
///
///     printf 'graph road.wel\npaths 0\npaths 0\n' | perf record hibana_graph_worker
Requests requests(Context& ctx);

/// What every worker answers too.
Requests engine_requests(Context& ctx);

}  // namespace hibana::benchmark
