#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "files/row_reading.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana::detail {
namespace {

using Json = nlohmann::json;
using Kind = Cell::Kind;

/// Turns a line into the cells of the wanted keys, as the handler of nlohmann's event parser.
class JsonRow {
 public:
  explicit JsonRow(const std::vector<std::string>& names) : names_(names), values_(names.size()) {}

  std::span<const Cell> parse(std::string_view line) {
    for (auto& value : values_) value.clear();
    cells_.clear();
    texts_.clear();
    // Cells point into this buffer, so it must not move. No value outgrows its spelling.
    texts_.reserve(line.size());
    column_ = names_.size();
    Json::sax_parse(with_non_finite_as_null(line), this);
    for (std::uint32_t column = 0; column < values_.size(); ++column) {
      if (values_[column].empty()) cells_.push_back({.column = column});
      cells_.append_range(values_[column]);
    }
    return cells_;
  }

  bool null() {
    const std::string_view word = next_null_ < nulls_.size() ? nulls_[next_null_++] : "null";
    return word == "null" ? add(Kind::missing) : add(Kind::literal, word);
  }
  bool boolean(bool value) { return add(Kind::literal, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return string(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return string(std::to_string(value)); }
  bool number_float(double /*rounded*/, std::string spelling) {
    std::ranges::replace(spelling, ',', '.');  // The parser spells it for the program's locale.
    return string(spelling);
  }
  bool string(const std::string& value) {
    const std::size_t start = texts_.size();
    if (wanted()) texts_ += value;
    return add(Kind::text, std::string_view(texts_).substr(start));
  }
  static bool binary(const Json::binary_t& /*never*/) { return false; }

  bool start_object(std::size_t /*size*/) {
    if (!open_.empty()) add(Kind::object);
    return open(no_list);
  }
  bool start_array(std::size_t /*size*/) {
    add(Kind::list);
    return open(wanted() ? values_[column_].size() - 1 : no_list);
  }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return true;
  }

  bool key(const std::string& name) {
    if (open_.size() > 1) return true;
    column_ = static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
    if (wanted() && !values_[column_].empty()) throw BadRow{about() + "the key is repeated"};
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) {
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != cause.npos ? dash + 3 : cause.find("] ") + 2);
    throw BadRow{about() + "not JSON near byte " + std::to_string(position) + " (" +
                 std::string(cause.substr(0, 120)) + "); each line must be one whole object"};
  }

 private:
  static constexpr std::size_t no_list = std::string_view::npos;

  [[nodiscard]] bool wanted() const { return column_ < names_.size(); }
  [[nodiscard]] std::string about() const {
    return wanted() && !open_.empty() ? "column " + excerpt(names_[column_]) + ": " : "";
  }

  bool open(std::size_t list) {
    constexpr std::size_t deepest = 1000;
    if (open_.size() == deepest) {
      throw BadRow{about() + "lists and objects are nested past the limit of 1,000"};
    }
    open_.push_back(list);
    return true;
  }

  /// What lies inside an object is kept too, but never reached: no column takes an object.
  bool add(Kind kind, std::string_view text = {}) {
    if (open_.empty()) throw BadRow{"this is no JSON object; each line must be one whole object"};
    if (!wanted()) return true;
    if (open_.back() != no_list) ++values_[column_][open_.back()].size;
    values_[column_].push_back({kind, static_cast<std::uint32_t>(column_), text});
    return true;
  }

  /// Python and Spark know words that the parser does not. It gets `null` for each, and `nulls_`
  /// says what every `null` stands for.
  std::string_view with_non_finite_as_null(std::string_view line) {
    using namespace std::string_view_literals;
    static constexpr std::array words = {"null"sv, "NaN"sv, "Infinity"sv, "-Infinity"sv};
    nulls_.clear();
    next_null_ = 0;
    if (!line.contains("NaN") && !line.contains("Infinity")) return line;
    rewritten_.clear();
    for (bool in_string = false; !line.empty();) {
      const auto word = std::ranges::find_if(words, [&](auto w) { return line.starts_with(w); });
      const bool replace = !in_string && word != words.end();
      const auto taken = replace ? *word : line.substr(0, line[0] == '\\' ? 2 : 1);
      if (replace) nulls_.push_back(taken);
      rewritten_ += replace ? "null" : taken;
      in_string ^= taken == "\"";
      line.remove_prefix(taken.size());
    }
    return rewritten_;
  }

  const std::vector<std::string>& names_;
  std::vector<std::vector<Cell>> values_;  // For each column.
  std::vector<Cell> cells_;
  std::string texts_;
  std::size_t column_ = 0;
  std::vector<std::size_t> open_;  // For each open bracket, the cell of its list.
  std::string rewritten_;
  std::vector<std::string_view> nulls_;
  std::size_t next_null_ = 0;
};

void read_json_lines(const Task& task, RowVisitor visit, const TextSource& source,
                     const Columns& columns) {
  const auto read_slice = [&](RowLines& lines, std::size_t, CellsVisitor show) {
    JsonRow row(columns.names);
    while (lines.begin_row()) {
      // The parser would take a NUL for the end, and drop what follows.
      if (lines.line().contains('\0'))
        throw BadRow{"the line is binary or UTF-16; save it as UTF-8"};
      if (!trim_blanks(lines.line()).empty()) show(row.parse(lines.line()));
    }
  };
  read_rows(task, source, columns, read_slice, visit);
}

}  // namespace

RowSource json_lines_source(const std::string& path, Columns columns) {
  check_columns(columns);
  return RowSource::bind(fn<read_json_lines>, plan_text(path), std::move(columns));
}

}  // namespace hibana::detail
