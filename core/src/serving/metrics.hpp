#pragma once

#include <string>

#include "hibana/overview.hpp"

namespace hibana::detail {

/// In Prometheus's text format, version 0.0.4.
std::string metrics_of(const RunTotals& run);

}  // namespace hibana::detail
