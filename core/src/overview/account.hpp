#pragma once

#include <string>
#include <utility>
#include <vector>

#include "overview/rows.hpp"

namespace hibana::detail::overview {

/// What an `Overview` holds, as a value that is quick to copy. docs/observing.md gives its limits.
struct Account {
  RunTotals totals;  ///< Without the executors.
  std::vector<std::pair<std::string, std::string>> settings;
  Ledger<JobRow, 300> jobs;
  Ledger<StageRow, 500> stages;
  Ledger<DatasetRow, 200> datasets;
  Ledger<ExecutorRow, 512> executors;
  Ledger<LoopRow, 40> loops;
  Ledger<Incident, 200> failures;
  Ledger<Incident, 200> notices;
  Timeline timeline;
};

void fold(Account& account, const Event& event);

/// `now` is in seconds into the run.
std::string to_json(const Account& account, const std::string& revision, double now);

}  // namespace hibana::detail::overview
