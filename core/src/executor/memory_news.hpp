#pragma once

#include <functional>

#include "executor/site.hpp"

namespace hibana::detail {

/// Wraps a site's way to its driver, so that a marked change of memory, and any spill, is told
/// before the next report. `site` need not be made yet. With no `telling`, nothing is added.
std::function<void(Report)> with_memory_news(Site& site, std::function<void(Report)> to_driver,
                                             bool telling);

/// Tells of the memory now, if it has changed markedly. For a peak that no report may follow.
void offer_memory_news(Site& site);

}  // namespace hibana::detail
