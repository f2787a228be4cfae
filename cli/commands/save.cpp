#include "hibana/graph/network/save.hpp"

#include <string>

#include "commands.hpp"
#include "commands/network_arguments.hpp"

namespace hibana::cli {
namespace {

class Save : public Command {
 public:
  Description describe() override {
    return {.name = "save",
            .summary = "Build a graph once, into a folder that the other commands take as GRAPH",
            .example = "hibana save roads.csv --undirected --output roads",
            .arguments = network_.around(
                {required(option("--output", "DIR", folder_, "The folder to make")),
                 flag("--overwrite", overwrite_, "Replace a saved network that is already there"),
                 network_.weight_flag()})};
  }

  void run(Invocation& invocation) override {
    const graph::GraphSummary saved = graph::save_network(
        invocation.context(), network_.path(), folder_, network_.options(invocation),
        overwrite_ ? IfExists::replace : IfExists::refuse);
    RowWriter rows(invocation.table({"property", counts("value")}));
    rows.text("vertices").integer(saved.vertices).text("links").integer(saved.links);
    invocation.write(rows);
  }

 private:
  NetworkArguments network_;
  std::string folder_;
  bool overwrite_ = false;
};

}  // namespace

std::unique_ptr<Command> save_command() { return std::make_unique<Save>(); }

}  // namespace hibana::cli
