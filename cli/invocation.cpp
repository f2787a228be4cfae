#include "invocation.hpp"

#include <utility>

#include "console.hpp"
#include "hibana/properties.hpp"
#include "output/parquet_file.hpp"

namespace hibana::cli {
namespace {

Format format_of(const SharedFlags& flags, const Destination& destination) {
  const Format format =
      flags.format.value_or(destination.is_terminal() ? Format::table : Format::csv);
  require_format(format);
  return format;
}

Context context_of(const Settings& settings, Report* report) {
  Listener show = console().listener(settings.progress);
  if (report == nullptr) return Context(settings, std::move(show));
  return Context(settings, [show = std::move(show), report](const Event& event) {
    report->hear(event);
    // What is read again for the report has no news.
    if (!report->is_aside() || !std::holds_alternative<event::Notice>(event.body)) show(event);
  });
}

}  // namespace

Settings settings_of(const SharedFlags& flags) {
  Settings settings = submitted_settings();
  for (const std::string& assignment : flags.settings) settings.set(assignment);
  if (flags.master) settings.set("hibana.master", *flags.master);
  if (flags.partitions) settings.set("hibana.partitions", *flags.partitions);
  return settings;
}

void tell(std::string_view kind, std::string_view text) { console().say(kind, text); }

Invocation::Invocation(const SharedFlags& flags, Report* report)
    : report_(report),
      tables_(flags.tables),
      destination_(flags.output, has_report()),
      format_(format_of(flags, destination_)),
      context_(context_of(settings_of(flags), report)) {}

const RowFormat& Invocation::table(std::vector<Heading> headings) {
  row_format_ = {format_, destination_.is_terminal(), {}};
  for (const Heading& heading : headings) row_format_.columns.push_back(heading.name);
  if (has_report()) report_->result.emplace(format_, headings);
  // On a cluster, the cores are the executors' and not this process's.
  const int threads = context_.is_local() ? context_.cores() : 1;
  table_ = format_ == Format::parquet
               ? make_parquet_table(std::move(headings), destination_, threads)
               : make_table(row_format_, std::move(headings), destination_);
  return row_format_;
}

const RowFormat& Invocation::lines() {
  if (format_ == Format::table || format_ == Format::csv) format_ = Format::plain;
  return table({"line"});
}

void Invocation::write(RowWriter& rows) {
  stopwatch_.begin(Phase::write);
  write(rows.take());
}

void Invocation::write(const Dataset<Piece>& pieces) {
  stopwatch_.begin(Phase::write);
  pieces.for_each_partition([&](const std::vector<Piece>& part) { write(part); });
}

void Invocation::write(std::span<const Piece> pieces) {
  table_->write(pieces);
  if (has_report()) report_->result->add(pieces);
}

void Invocation::illustrate(FunctionRef<void(Report&)> add) {
  if (!has_report()) return;
  stopwatch_.pause();
  try {
    report_->aside([&] { add(*report_); });
  } catch (const std::exception& error) {
    notice(std::string("a part of the report is left out: ") + error.what());
  }
  stopwatch_.resume();
}

void Invocation::finish() {
  stopwatch_.begin(Phase::write);
  if (table_) {
    for (std::string& text : table_->finish()) notice(std::move(text));
    destination_.commit();
  } else if (destination_.is_file()) {
    notice("this command gives no table, so --output wrote nothing");
  }
}

}  // namespace hibana::cli
