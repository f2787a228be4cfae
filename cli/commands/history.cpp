#include "hibana/history.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <ctime>

#include "format_flag.hpp"
#include "hibana/io/file_system.hpp"
#include "invocation.hpp"
#include "output/printed_table.hpp"
#include "program.hpp"

namespace hibana::cli {
namespace {

void write_run(RowWriter& rows, const ListedRun& run) {
  rows.text(run.id);
  if (!run.problem.empty()) {
    rows.empty().empty().empty().text("unreadable").text(run.problem);
    return;
  }
  const RunTotals& totals = run.totals;
  rows.text(totals.name)
      .text(fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(totals.time))))
      .real(std::round(totals.seconds * 1000) / 1000)
      .text(name_of(totals.state));
  totals.error.empty() ? rows.empty() : rows.text(totals.error);
}

class History : public Program {
 public:
  Description describe() override {
    return {.name = "history",
            .summary = "Serve the pages of runs from their event logs, until Ctrl-C",
            .example = "hibana history s3://lab/events",
            .arguments = {
                positional("DIR", place_, "The hibana.events.dir of some runs, or one run's log"),
                option("--port", "N", port_, "18080 or the next free one by default; 0 is any"),
                flag("--list", list_, "Only print a table of the runs"), format_flag(format_),
                option("--conf", "KEY=VALUE", flags_.settings,
                       "Change a setting of the storage; may be repeated")}};
  }

  int run() override {
    const auto storage = use_storage_settings(settings_of(flags_).services);
    if (list_ || format_) {
      print_table(format_, {"id", "name", "started", numbers("seconds"), "state", "error"},
                  [this](RowWriter& rows, bool /*terminal*/) {
                    list_logged_runs(place_, [&](const ListedRun& run) { write_run(rows, run); });
                  });
      return 0;
    }
    const auto page = serve_history(place_, port_);
    wait_for_signal([&] { tell("note", page->directions()); });
    return 0;
  }

 private:
  std::string place_;
  std::uint16_t port_ = 18080;
  bool list_ = false;
  std::optional<Format> format_;
  SharedFlags flags_;
};

}  // namespace

std::unique_ptr<Program> history_program() { return std::make_unique<History>(); }

}  // namespace hibana::cli
