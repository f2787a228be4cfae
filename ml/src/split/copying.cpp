#include "split/copying.hpp"

#include <algorithm>

#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/number_keeper.hpp"
#include "hibana/io/parquet_divider.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/io/standard_csv.hpp"
#include "hibana/io/table_rows.hpp"
#include "ratings/table.hpp"

namespace hibana::ml::detail {
namespace {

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
  Side(const std::string& path, const Top& top, const TablePlan& plan)
      : file_(path),
        csv_([this](std::string_view rows) { file_.write(rows); }, plan.dialect.separator),
        line_end_(top.line_end) {
    // Only a header's quotes are free to change, and not a title's.
    plan.headings.empty() ? file_.write(top.text) : csv_.write(top.text);
    if (const auto field = plan.columns[value_column].field) {
      values_.emplace(plan, *field);
    }
  }

  void add(std::string_view line) {
    if (values_) {
      values_->append(line, buffer_);
    } else {
      buffer_ += line;
    }
    buffer_ += line_end_;
    ++rows_;
    if (buffer_.size() >= 1 << 18) flush();
  }
  /// For a file that is not made of lines.
  void add_bytes(std::string_view bytes) { file_.write(bytes); }
  void count(std::uint64_t rows) { rows_ += rows; }
  void flush() {
    if (values_) values_->seal(buffer_);
    csv_.write(buffer_);
    buffer_.clear();
  }
  void finish() {
    flush();
    csv_.finish();
  }
  void commit() { file_.commit(); }
  [[nodiscard]] std::uint64_t rows() const { return rows_; }

 private:
  AtomicFile file_;
  StandardCsv csv_;
  std::string buffer_;
  std::string_view line_end_;
  std::optional<NumberKeeper> values_;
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

}  // namespace

SplitCounts copy_rows(const TablePlan& plan, const Dataset<Array<Fate>>& decided,
                      const std::string& train, const std::string& test) {
  const Top top = plan.source.is_parquet() ? Top() : top_of(plan);
  std::array sides{Side(train, top, plan), Side(test, top, plan)};
  const std::uint64_t dropped =
      (plan.source.is_parquet() ? copy_parquet : copy_lines)(plan, decided, sides);

  for (const auto& [side, name] : {std::pair(&sides[0], "training"), {&sides[1], "the test"}}) {
    if (side->rows() == 0) {
      throw InputError(plan.source.name + ": this split leaves no row for " + name +
                       "; choose another");
    }
    side->finish();
  }
  // An old test file beside the new training file would leak, if the process died in between.
  if (is_file(test)) file_system_for(test).remove(canonical_path(test));
  for (Side& side : sides) side.commit();
  return {.train = sides[0].rows(), .test = sides[1].rows(), .dropped = dropped};
}

}  // namespace hibana::ml::detail
