#include "io/table/bad_rows.hpp"

#include <fmt/format.h>

#include <array>

#include "hibana/errors.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/io/standard_csv.hpp"
#include "io/input_file.hpp"
#include "io/table/cell_values.hpp"
#include "io/utf8.hpp"

namespace hibana {
namespace {

constexpr std::string_view rejects_header = "file,line,cause,row\n";

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

void refuse_to_replace_input(const TablePlan& plan) {
  if (!look_at(plan.rejects)) return;
  for (const TextFile& file : plan.source.files) {
    if (is_same_place(file.path, plan.rejects)) {
      throw InputError(plan.rejects + ": the rejects would replace the input; choose another path");
    }
  }
}

/// The path may be a slip, as when `--skip-bad-rows *.csv` is taken for a switch.
void refuse_to_replace_other_data(const std::string& path) {
  if (!is_file(path)) return;
  std::array<char, rejects_header.size() - 1> start{};
  const std::size_t count = InputFile(path, path).read_at(0, start);
  if (rejects_header.starts_with({start.data(), count})) return;
  throw InputError(path + ": the rejects would replace a file that is no list of rejects; " +
                   "choose another path");
}

[[noreturn]] void refuse(const TablePlan& plan, const BadTableRow& row, std::string_view cause) {
  throw InputError(fmt::format("{}:{}{}: {}", plan.source.files[row.file].name,
                               plan.source.is_parquet() ? " row " : "", row.line, cause));
}

/// Skipping would lose good rows, or misread those that follow.
void refuse_wider_fault(const TablePlan& plan, const BadTableRow& row) {
  for (const auto cause : {changed_header, header_of_other_columns, header_or_row, ditto_marks}) {
    if (row.cause == cause) refuse(plan, row, cause);
  }
  if (plan.source.is_parquet() || is_utf8(row.text)) return;
  refuse(plan, row, excerpt(row.text) + std::string(not_utf8));
}

}  // namespace

void reset_encoders(const TableReading& reading) {
  for (IdEncoder* encoder : reading.encoders) *encoder = IdEncoder();
}

void throw_first_fault(const TablePlan& plan, const TableReading& reading) {
  find_bad_rows(plan, reading, [&](const BadTableRow& row) { refuse(plan, row, row.cause); });
}

void set_bad_rows_aside(TablePlan& plan, const TableReading& reading) {
  if (plan.rejects.empty()) return;
  refuse_to_replace_input(plan);
  refuse_to_replace_other_data(plan.rejects);
  AtomicFile list(plan.rejects);
  list.write(rejects_header);
  StandardCsv rows([&](std::string_view bytes) { list.write(bytes); });
  std::string text;
  std::vector<std::vector<Stretch>> skipped(plan.source.files.size());
  std::uint64_t count = 0;
  find_bad_rows(plan, reading, [&](const BadTableRow& row) {
    refuse_wider_fault(plan, row);
    ++count;
    auto& stretches = skipped[row.file];
    if (stretches.empty() || stretches.back().end != row.extent.begin)
      stretches.push_back(row.extent);
    stretches.back().end = row.extent.end;
    append_quoted(text, plan.source.files[row.file].name);
    text += fmt::format(",{},", row.line);
    append_quoted(text, row.cause);
    append_quoted(text += ',', row.text);
    text += '\n';
    if (text.size() >= std::size_t{1} << 16) rows.write(std::exchange(text, {}));
  });
  rows.write(text);
  rows.finish();
  list.commit();
  reset_encoders(reading);
  for (std::size_t file = 0; file < skipped.size(); ++file) {
    plan.source.files[file].skipped = std::move(skipped[file]);
  }
  plan.notices.push_back(fmt::format("{}: skipped {} bad row{}, listed in {}", plan.source.name,
                                     count, count == 1 ? "" : "s", plan.rejects));
  plan.rejects.clear();
}

void set_bad_rows_aside(TablePlan& plan) {
  IdEncoder ids;
  set_bad_rows_aside(plan, {.encoders = std::vector(plan.columns.size(), &ids)});
}

}  // namespace hibana
