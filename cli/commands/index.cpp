#include <algorithm>
#include <optional>
#include <string>
#include <thread>

#include "commands.hpp"
#include "commands/route_arguments.hpp"

namespace hibana::cli {
namespace {

class IndexCommand : public Command {
 public:
  Description describe() override {
    return {.name = "index",
            .summary = "Prepare a network for many routes and matrices, or update its index",
            .example = "hibana index roads.csv --output roads-index --undirected",
            .arguments = network_.around(
                {required(option("--output", "DIR", folder_, "The folder in which to store it")),
                 flag("--overwrite", overwrite_, "Replace an index that is already there"),
                 flag("--reopen", network_.reopen, "Lift the closures of the index GRAPH"),
                 option("--like", "DIR", like_,
                        "Reuse the hierarchy of an index of the same vertices and links"),
                 option("--max-width", "N", options_.most_width,
                        "Refuse a network whose parts have wider borders (" +
                            std::to_string(options_.most_width) + ")")})};
  }

  void run(Invocation& invocation) override {
    if (network_.reopen && !network_.is_index()) {
      throw InputError("--reopen needs an index as GRAPH");
    }
    const IfExists if_exists = overwrite_ ? IfExists::replace : IfExists::refuse;
    graph::RouteIndex::check_target(folder_, if_exists);
    const graph::RouteIndex index = make(invocation);
    invocation.stopwatch().begin(Phase::write);
    index.save(folder_, if_exists);

    const graph::IndexSummary summary = index.summary();
    RowWriter rows(invocation.table({"property", counts("value")}));
    rows.text("vertices").integer(index.atlas().vertex_count());
    rows.text("links").integer(index.atlas().links.size());
    rows.text("shortcuts").integer(summary.shortcuts);
    rows.text("width").integer(summary.width);
    rows.text("height").integer(summary.height);
    invocation.write(rows);
  }

 private:
  graph::RouteIndex make(Invocation& invocation) {
    if (network_.is_index() && !like_) return network_.load_index(invocation, {.labels = false});
    graph::Atlas atlas = network_.load_costs(invocation);
    invocation.stopwatch().begin(Phase::build);
    if (like_)
      return graph::RouteIndex::open(*like_, {.labels = false}).customize(std::move(atlas));
    options_.threads = std::min(invocation.context().cores(),
                                static_cast<int>(std::thread::hardware_concurrency()));
    return graph::RouteIndex::build(std::move(atlas), options_);
  }

  RouteArguments network_;
  std::string folder_;
  std::optional<std::string> like_;
  bool overwrite_ = false;
  graph::IndexOptions options_;
};

}  // namespace

std::unique_ptr<Command> index_command() { return std::make_unique<IndexCommand>(); }

}  // namespace hibana::cli
