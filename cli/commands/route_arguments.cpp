#include "commands/route_arguments.hpp"

#include <algorithm>
#include <utility>

namespace hibana::cli {
namespace {

template <class Step>
std::string join_steps(const std::vector<Step>& steps) {
  std::string text;
  for (const Step& step : steps) (text += &step == steps.data() ? "" : " > ") += Id(step).str();
  return text;
}

}  // namespace

graph::Atlas RouteArguments::load_costs(Invocation& invocation) const {
  graph::AtlasOptions reading = options();
  reading.capacities = false;
  invocation.stopwatch().begin(Phase::read);
  graph::Notices notices;
  graph::Atlas atlas = graph::load_atlas(path(), reading, notices);
  for (std::string& notice : notices) {
    if (!std::ranges::contains(shown, notice)) invocation.notice(std::move(notice));
  }
  invocation.stopwatch().begin(Phase::compute);
  return atlas;
}

Argument limit_flag(graph::DistanceOptions& options, std::string help) {
  return {.name = "--limit",
          .value_name = "COST",
          .help = std::move(help),
          .store = [&options](const std::string& text) {
            options.limit = parse_decimal(text);
            if (!options.limit) detail::refuse("--limit", text, "a number");
          }};
}

void write_route(RowWriter& rows, const std::vector<Id>& vertices,
                 const std::vector<std::string>& links) {
  if (vertices.empty()) {
    rows.empty().empty().empty();
  } else {
    rows.integer(links.size()).text(join_steps(vertices)).text(join_steps(links));
  }
}

}  // namespace hibana::cli
