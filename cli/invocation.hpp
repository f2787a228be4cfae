#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command_line.hpp"
#include "hibana/context.hpp"
#include "output/table.hpp"
#include "report/report.hpp"
#include "stopwatch.hpp"

namespace hibana::cli {

/// Those of `hibana submit`, with the flags laid over them.
Settings settings_of(const SharedFlags& flags);

/// Writes "hibana: KIND: TEXT" to standard error, with control characters made harmless.
void tell(std::string_view kind, std::string_view text);

/// One run of a command: its executors, its clock and the one table that is its result.
///
/// A few rows are written on the driver:
///
///     RowWriter rows(invocation.table({"property", "value"}));
///     rows.text("links").integer(links);
///     invocation.write(rows);
///
/// Many are turned into text by tasks, each returning its own writer's `take()`:
///
///     invocation.write(results.flat_map(fn<format_rows>, invocation.table({"id", numbers("x")})));
class Invocation {
 public:
  /// Refuses bad settings or an output that cannot be written before it starts any executor.
  /// `report` is null without --report.
  Invocation(const SharedFlags& flags, Report* report);

  Context& context() { return context_; }
  Stopwatch& stopwatch() { return stopwatch_; }

  /// How to read the table of an argument such as `demands`, or else the command's main table.
  [[nodiscard]] TableOptions reading(const std::string& table = {}) const {
    return tables_.of(table);
  }

  /// Tells the user something that is no error. Libraries' `event::Notice`s are shown likewise.
  void notice(std::string text) { context_.publish(event::Notice{std::move(text)}); }

  /// Makes the command end with this error and exit status 3, once its table is written.
  void fail_check(std::string reason) { failed_check_ = std::move(reason); }
  const std::optional<std::string>& failed_check() const { return failed_check_; }

  /// Names the columns of the result. Call it once, before `write`.
  const RowFormat& table(std::vector<Heading> headings);

  /// The same for a result that is lines of text, which CSV and tables leave bare.
  const RowFormat& lines();

  /// Each adds rows to the table, and begins `Phase::write`.
  void write(RowWriter& rows);
  void write(const Dataset<Piece>& pieces);

  [[nodiscard]] bool has_report() const { return report_ != nullptr; }
  /// Calls `add` if there is a report. That is off the clock, and its failure is only a notice.
  void illustrate(FunctionRef<void(Report&)> add);

  /// Ends the table, and puts an output file in its place.
  void finish();

 private:
  void write(std::span<const Piece> pieces);

  Report* report_;
  TableChoices tables_;
  Destination destination_;
  Format format_;
  Context context_;
  Stopwatch stopwatch_;
  RowFormat row_format_;
  std::unique_ptr<Table> table_;
  std::optional<std::string> failed_check_;
};

}  // namespace hibana::cli
