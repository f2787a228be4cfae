// The executors decide each row's fate, and the driver copies the table's lines accordingly.

#include "hibana/ml/split.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "hibana/io/file_system.hpp"
#include "hibana/io/number_keeper.hpp"
#include "hibana/io/paths.hpp"
#include "ratings/table.hpp"
#include "split/copying.hpp"
#include "split/fates.hpp"
#include "split/times.hpp"

namespace hibana::ml {
namespace {

namespace fs = std::filesystem;

void check_fraction(double fraction) {
  if (fraction > 0 && fraction < 1) return;
  throw InputError(fmt::format("--fraction is {}; give a share between 0 and 1", fraction));
}

void check_options(const SplitOptions& options) {
  check_fraction(options.fraction);
  if (options.last == 0) throw InputError("--last is 0; hold out at least one item of each user");
  if (options.from && options.time_column == "none")
    throw InputError("--from needs a column of times");
}

detail::SplitRule rule_of(const SplitOptions& options, const TablePlan& plan) {
  detail::SplitRule rule{options.by,   options.fraction,
                         options.seed, {},
                         options.last, detail::survey_times(plan, options.date_order)};
  if (options.from) {
    const auto from = detail::parse_moment(*options.from, rule.style);
    if (!from) throw InputError("--from: " + from.error());
    rule.from = *from;
  }
  return rule;
}

/// Plans the table again, so that --time-column is understood as the other choices are.
std::optional<std::uint32_t> chosen_field(const std::string& path, const TablePlan& pairs,
                                          const std::string& chosen, TableOptions options) {
  options.columns.clear();
  const auto as_before = [&](const TableColumn& column) -> ColumnRequest {
    const std::uint32_t field = column.field.value();
    const bool headed = !pairs.headings.empty() && !pairs.headings[field].empty();
    return {.role = column.role, .chosen = headed ? pairs.label(field) : std::to_string(field + 1)};
  };
  const TablePlan plan =
      plan_table(path,
                 {as_before(pairs.columns[detail::user_column]),
                  as_before(pairs.columns[detail::item_column]),
                  {.role = "time", .kind = CellKind::text, .required = false, .chosen = chosen}},
                 options);
  return plan.columns.back().field;
}

/// Values are read only where a mark may group thousands. One that the table leaves in doubt is
/// then refused as in training, since it might pass for another number in its own file.
void plan_values(TablePlan& plan) {
  TableColumn& values = plan.columns[detail::value_column];
  if (plan.source.is_parquet() || values.field == plan.columns[detail::times_column].field) {
    values.field.reset();
  }
  if (!values.field) return;
  values.kind = CellKind::number_or_zero;
  plan.dialect = settled_dialect(plan);
  if (plan.dialect.decimal == DecimalMark::point && !plan.dialect.grouped) {
    values.kind = CellKind::unread;
  }
}

TablePlan plan_split(const std::string& path, const SplitOptions& options) {
  TablePlan plan = detail::plan_unread_values(path, options.columns);
  TableColumn& times = plan.columns.at(detail::times_column);
  times.kind = CellKind::text;
  const std::string& chosen = options.time_column;
  if (options.by == SplitBy::random || chosen == "none") {
    times.field.reset();
  } else if (!chosen.empty()) {
    times.field = chosen_field(path, plan, chosen, options.columns.table);
  } else if (!times.field) {
    throw InputError(path + ": there is no column of times; choose one with --time-column, or " +
                     "give it \"none\" if the rows are in the order of their times");
  }
  plan_values(plan);
  return plan;
}

void check_outputs(const TablePlan& plan, const std::string& train, const std::string& test) {
  if (canonical_path(train) == canonical_path(test)) {
    throw InputError(train + ": cannot be both --train and --test; choose two paths");
  }
  for (const std::string& output : {train, test}) {
    if (fs::path(output).has_extension() &&
        output.ends_with(".parquet") != plan.source.is_parquet()) {
      throw InputError(
          output + ": rows are copied in the format that they have; " +
          (plan.source.is_parquet() ? "end it with .parquet" : "choose another ending"));
    }
    if (output.ends_with(".gz") || output.ends_with(".zst"))
      throw InputError(output + ": rows are written as plain text");
    if (!look_at(output)) continue;
    for (const TextFile& file : plan.source.files) {
      if (!is_same_place(file.path, output)) continue;
      throw InputError(output + " would replace the input " + file.name + "; choose another path");
    }
  }
}

bool is_on_side(const Rating& row, bool test, double fraction, std::uint64_t seed) {
  return detail::is_drawn_for_test(row.user.view(), row.item.view(), fraction, seed) == test;
}

}  // namespace

SplitCounts split(Context& context, const std::string& path, const std::string& train,
                  const std::string& test, const SplitOptions& options) {
  check_options(options);
  TablePlan plan = plan_split(path, options);
  const detail::SplitRule rule = rule_of(options, plan);
  check_outputs(plan, train, test);
  IdEncoder ids;
  detail::TimeReader times{rule.style};
  set_bad_rows_aside(plan, {.encoders = {&ids, &ids}, .check = std::ref(times)});
  plan = detail::ready_to_read(context, std::move(plan));
  return detail::copy_rows(plan, detail::decide_fates(context, plan, rule), train, test);
}

Split split_at_random(const Dataset<Rating>& rows, double fraction, std::uint64_t seed) {
  check_fraction(fraction);
  return {.train = rows.filter(fn<is_on_side>, false, fraction, seed),
          .test = rows.filter(fn<is_on_side>, true, fraction, seed)};
}

}  // namespace hibana::ml
