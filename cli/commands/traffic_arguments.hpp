#pragma once

#include <optional>
#include <string>
#include <vector>

#include "argument.hpp"
#include "hibana/graph/traffic/check.hpp"
#include "invocation.hpp"

namespace hibana::cli {

/// What traffic, failures and compare take: the demands, missing capacities, and the check.
class TrafficArguments {
 public:
  Argument demands_argument();
  Argument capacity_flag();
  Argument check_flag();

  [[nodiscard]] const std::string& demands() const { return demands_; }
  [[nodiscard]] bool is_checked() const { return max_utilization_.has_value(); }
  [[nodiscard]] graph::Atlas with_capacities(graph::Atlas atlas) const;

  /// Each fails the check if it was asked for and is breached, and else tells of unrouted demands.
  void check(Invocation& invocation, const graph::Atlas& atlas, const graph::Loads& loads) const;
  void check(Invocation& invocation, const graph::Atlas& atlas, const graph::Sweep& sweep) const;

 private:
  std::string demands_;
  std::optional<double> default_capacity_;
  std::optional<double> max_utilization_;
};

/// Writes the cells `link,from,to`.
RowWriter& write_arc(RowWriter& rows, const graph::Atlas& atlas, graph::ArcId arc);

}  // namespace hibana::cli
