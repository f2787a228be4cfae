// The executors decide each row's fate, and the driver copies the table's lines accordingly.

#include "hibana/ml/split.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "als/folders.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/parquet_divider.hpp"
#include "hibana/io/table_rows.hpp"
#include "ratings/table.hpp"
#include "split/fates.hpp"
#include "split/times.hpp"

namespace hibana::ml {
namespace {

namespace fs = std::filesystem;
using detail::Fate;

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
  detail::SplitRule rule{options.by, options.fraction, options.seed,
                         {},         options.last,     options.date_order};
  if (!rule.date_order) rule.date_order = detail::find_date_order(plan);
  if (options.from) {
    const auto from = detail::parse_moment(*options.from, rule.date_order);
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

TablePlan plan_split(const std::string& path, const SplitOptions& options) {
  TablePlan plan = detail::plan_pairs(path, options.columns);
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
  return plan;
}

void check_outputs(const TablePlan& plan, const std::string& train, const std::string& test) {
  std::error_code ignored;
  if (detail::whole_path(train) == detail::whole_path(test)) {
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
    for (const TextFile& file : plan.source.files) {
      if (!fs::equivalent(file.path, output, ignored)) continue;
      throw InputError(output + " would replace the input " + file.name + "; choose another path");
    }
  }
}

/// All that lies above the table's first row, and how its lines end.
struct Top {
  std::string text;
  std::string_view line_end = "\n";
};

Top top_of(const TablePlan& plan) {
  const auto& files = plan.source.files;
  auto leader = std::ranges::find_if(files, &TextFile::lines_before);
  if (leader == files.end()) leader = std::ranges::find_if(files, &TextFile::size);
  TextSource source{.name = plan.source.name, .files = {*leader}};
  if (leader->lines_before > 0) source.files[0].start = source.files[0].lines_before = 0;
  Top top;
  // The rows are written as UTF-8, and a byte-order mark outranks the --encoding that they needed.
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  read_head(source, 0, [&](const NumberedLine& line) {
    if (line.number == 1 && line.end == source.files[0].start + line.text.size() + 2) {
      top.line_end = "\r\n";
    }
    if (line.number > leader->lines_before && is_table_row(plan, line.text)) return false;
    (top.text += line.text) += top.line_end;
    return true;
  });
  const auto is_decoded = [](const TextFile& file) { return !file.encoding.empty(); };
  if (std::ranges::any_of(files, is_decoded) && !top.text.starts_with(mark))
    top.text.insert(0, mark);
  return top;
}

class Side {
 public:
  Side(const std::string& path, const Top& top)
      : file_(path), buffer_(top.text), line_end_(top.line_end) {}

  void add(std::string_view line) {
    (buffer_ += line) += line_end_;
    ++rows_;
    if (buffer_.size() >= 1 << 18) flush();
  }
  /// For a file that is not made of lines.
  void add_bytes(std::string_view bytes) { file_.write(bytes); }
  void count(std::uint64_t rows) { rows_ += rows; }
  void flush() {
    file_.write(buffer_);
    buffer_.clear();
  }
  void commit() { file_.commit(); }
  [[nodiscard]] std::uint64_t rows() const { return rows_; }

 private:
  AtomicFile file_;
  std::string buffer_;
  std::string_view line_end_;
  std::uint64_t rows_ = 0;
};

/// This and the next return how many rows were dropped.
std::uint64_t copy_lines(const TablePlan& plan, const Dataset<Array<Fate>>& decided,
                         std::array<Side, 2>& sides) {
  std::uint64_t dropped = 0;
  int part = 0;
  decided.for_each_partition([&](const std::vector<Array<Fate>>& only) {
    const Array<Fate>& fates = only.at(0);
    std::size_t row = 0;
    read_written_rows(plan, part++, decided.partitions(), [&](std::string_view line) {
      if (++row > fates.size()) return;
      if (fates[row - 1] == Fate::dropped) {
        ++dropped;
      } else {
        sides[std::to_underlying(fates[row - 1])].add(line);
      }
    });
    if (row != fates.size())
      throw JobError(plan.source.name + ": changed while it was being split; try again");
  });
  return dropped;
}

std::uint64_t copy_parquet(const TablePlan& plan, const Dataset<Array<Fate>>& decided,
                           std::array<Side, 2>& sides) {
  ParquetDivider divider(plan.source, {std::bind_front(&Side::add_bytes, sides.data()),
                                       std::bind_front(&Side::add_bytes, &sides[1])});
  std::uint64_t dropped = 0;
  int part = 0;
  decided.for_each_partition([&](const std::vector<Array<Fate>>& only) {
    const Array<Fate>& fates = only.at(0);
    divider.add(part++, decided.partitions(),
                {reinterpret_cast<const std::uint8_t*>(fates.data()), fates.size()});
    sides[0].count(std::ranges::count(fates, Fate::train));
    sides[1].count(std::ranges::count(fates, Fate::test));
    dropped += std::ranges::count(fates, Fate::dropped);
  });
  divider.finish();
  return dropped;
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
  detail::TimeReader times{rule.date_order};
  set_bad_rows_aside(plan, {.encoders = {&ids, &ids}, .check = std::ref(times)});
  plan = detail::ready_to_read(context, std::move(plan));
  const Top top = plan.source.is_parquet() ? Top() : top_of(plan);
  std::array sides{Side(train, top), Side(test, top)};

  const Dataset<Array<Fate>> decided = detail::decide_fates(context, plan, rule);
  const std::uint64_t dropped =
      (plan.source.is_parquet() ? copy_parquet : copy_lines)(plan, decided, sides);

  for (const auto& [side, name] : {std::pair(&sides[0], "training"), {&sides[1], "the test"}}) {
    if (side->rows() == 0) {
      throw InputError(path + ": this split leaves no row for " + name + "; choose another");
    }
    side->flush();
  }
  // An old test file beside the new training file would leak, if the process died in between.
  if (fs::is_regular_file(test)) fs::remove(fs::canonical(test));
  for (Side& side : sides) side.commit();
  return {.train = sides[0].rows(), .test = sides[1].rows(), .dropped = dropped};
}

Split split_at_random(const Dataset<Rating>& rows, double fraction, std::uint64_t seed) {
  check_fraction(fraction);
  return {.train = rows.filter(fn<is_on_side>, false, fraction, seed),
          .test = rows.filter(fn<is_on_side>, true, fraction, seed)};
}

}  // namespace hibana::ml
