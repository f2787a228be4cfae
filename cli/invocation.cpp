#include "invocation.hpp"

#include <cstdio>
#include <utility>
#include <variant>

#include "hibana/io/escape.hpp"

namespace hibana::cli {
namespace {

Settings settings_of(const SharedFlags& flags) {
  Settings settings;
  for (const std::string& assignment : flags.settings) settings.set(assignment);
  if (flags.master) settings.set("hibana.master", *flags.master);
  if (flags.partitions) settings.set("hibana.partitions", *flags.partitions);
  return settings;
}

void show_notices(const Event& heard) {
  if (const auto* notice = std::get_if<event::Notice>(&heard.body)) tell("note", notice->text);
  if (const auto* lost = std::get_if<event::ExecutorLost>(&heard.body)) {
    tell("note", "executor " + std::to_string(lost->executor) + " was lost: " + lost->reason);
  }
}

}  // namespace

void tell(std::string_view kind, std::string_view text) {
  std::fputs(("hibana: " + std::string(kind) + ": " + escape_for_terminal(text) + "\n").c_str(),
             stderr);
}

Invocation::Invocation(const SharedFlags& flags)
    : tables_(flags.tables),
      destination_(flags.output),
      format_(flags.format.value_or(destination_.is_terminal() ? Format::table : Format::csv)),
      context_(settings_of(flags), show_notices) {}

const RowFormat& Invocation::table(std::vector<std::string> columns) {
  RowFormat format{format_, destination_.is_terminal(), std::move(columns)};
  return table_.emplace(std::move(format), destination_).format();
}

const RowFormat& Invocation::lines() {
  if (format_ != Format::json) format_ = Format::plain;
  return table({"line"});
}

void Invocation::write(RowWriter& rows) {
  stopwatch_.begin(Phase::write);
  table_.value().write(rows.take());
}

void Invocation::write(const Dataset<Piece>& pieces) {
  stopwatch_.begin(Phase::write);
  pieces.for_each_partition([&](const std::vector<Piece>& part) { table_.value().write(part); });
}

void Invocation::finish() {
  stopwatch_.begin(Phase::write);
  if (table_) {
    table_->finish();
  } else if (destination_.is_file()) {
    notice("this command gives no table, so --output wrote nothing");
  }
}

}  // namespace hibana::cli
