#include "io/table/cell_grid.hpp"

#include <algorithm>

#include "io/line_blocks.hpp"
#include "io/table/bad_rows.hpp"
#include "io/table/field_scan.hpp"
#include "io/table/header.hpp"
#include "io/table/hidden_rows.hpp"
#include "io/table/non_rows.hpp"

namespace hibana {
namespace {

constexpr char start_of_byte_order_mark = '\xEF';

template <class T>
void ensure_size(Array<T>& array, std::size_t size) {
  if (array.size() < size) array.resize(size);
}

}  // namespace

CellGrid::CellGrid(const TablePlan& plan)
    : plan_(plan), splitter_(plan.dialect.separator), other_headers_(plan) {
  for (const TableColumn& column : plan.columns) {
    slots_.push_back(wanted_.size());
    if (!is_read(column)) continue;
    wanted_.push_back(*column.field);
    fields_read_ = std::max<std::size_t>(fields_read_, *column.field + 1);
  }
  std::string initials;
  for (const std::string& heading : plan.headings) initials += heading_key(heading).substr(0, 1);
  for (std::size_t byte = 0; byte < starts_line_.size() && !plan.headings.empty(); ++byte) {
    const auto c = static_cast<char>(byte);
    if (!is_kept_in_key(c) || initials.contains(lower_case(c)))
      starts_line_[byte] = Start::doubtful;
  }
  for (const char c : plan.dialect.comment_marks + " \t" + start_of_byte_order_mark) {
    starts_line_[static_cast<unsigned char>(c)] = Start::irregular;
  }
}

void CellGrid::enter(const TextFile& file) {
  quoting_ = quoting_of(plan_, file);
  splitter_ = RowSplitter(plan_, file);
}

bool CellGrid::cut_regular(std::string_view block) {
  const Separator kind = plan_.dialect.separator;
  if (kind == Separator::double_colon) return false;
  char separator = spelling_of(kind)[0];
  char unwanted = '"';
  if (kind == Separator::spaces) {
    // Spaces or tabs may separate the fields here, but not both.
    unwanted = '\t';
    if (block.substr(0, block.find('\n')).contains('\t')) std::swap(separator, unwanted);
  }
  ensure_size(starts_, 1 + block.size() + 64);
  starts_[0] = 0;
  const FieldScan scan = scan_fields(block, separator, unwanted, starts_.data() + 1);
  if (scan.irregular || scan.feeds == 0 || scan.stops % scan.feeds != 0) return false;

  // With CRLF, each line has one more stop and an empty field before its LF.
  const bool crlf = scan.returns == scan.feeds;
  text_ = block;
  in_place_ = true;
  rows_ = scan.feeds;
  stride_ = scan.stops / scan.feeds;
  const std::size_t fields = stride_ - (crlf ? 1 : 0);
  return (crlf || scan.returns == 0) && block.ends_with('\n') && fields >= fields_read_ &&
         (kind != Separator::spaces ||
          (fields == plan_.width && scan.empty_fields == scan.returns)) &&
         holds_only_rows(fields, crlf) && !holds_other_header(fields);
}

bool CellGrid::cut_needlessly_quoted(std::string_view block) {
  const Separator kind = plan_.dialect.separator;
  if (kind == Separator::double_colon || kind == Separator::spaces || !block.contains('"'))
    return false;
  if (block.contains(quoting_.escape == Escape::backslash ? R"(\)" : R"(\\)")) return false;
  const char separator = spelling_of(kind)[0];
  const auto is_stop = [&](char c) { return c == separator || c == '\n' || c == '\r'; };
  ensure_size(copies_, block.size() + LineBlocks::padding);
  char* out = copies_.data();
  // The block ends with a line ending, so a quote always has a byte after it.
  for (std::size_t at = 0; at < block.size(); ++at) {
    if (block[at] != '"') {
      *out++ = block[at];
      continue;
    }
    if ((at > 0 && !is_stop(block[at - 1])) || is_blank(block[at + 1])) return false;
    for (++at; block[at] != '"'; ++at) {
      if (is_stop(block[at])) return false;
      *out++ = block[at];
    }
    if (is_blank(block[at - 1]) || !is_stop(block[at + 1])) return false;
  }
  return cut_regular({copies_.data(), out});
}

bool CellGrid::holds_only_rows(std::size_t fields, bool crlf) const {
  const std::size_t width = plan_.width;
  const std::uint32_t* row = starts_.data();
  for (const std::uint32_t* end = row + (rows_ * stride_); row != end; row += stride_) {
    const char* line = text_.data() + row[0];
    const char* next = text_.data() + row[stride_];
    if (next[-1] != '\n' || (crlf && (next - line < 2 || next[-2] != '\r'))) return false;
    // Separators may trail a row, but no text may.
    if (fields > width && row[fields] - row[width] != fields - width) return false;
    if (const Start start = start_of(*line); start != Start::row) [[unlikely]] {
      if (start == Start::irregular || may_be_no_row({line, next - (crlf ? 2 : 1)})) return false;
    }
  }
  return true;
}

bool CellGrid::may_be_no_row(std::string_view line) const {
  const auto leads = [&](const std::string& heading) { return starts_with_heading(line, heading); };
  return !ends_like_a_row(plan_.headings, line) &&
         (is_frame(line) || std::ranges::any_of(plan_.headings, leads));
}

bool CellGrid::holds_other_header(std::size_t fields) {
  if (!other_headers_.are_sought()) return false;
  const char* const text = text_.data();
  const std::size_t stride = stride_;
  const std::uint32_t* row = starts_.data();
  for (const std::uint32_t* end = row + (rows_ * stride); row != end; row += stride) {
    const auto cell = [&](std::size_t at) {
      return std::string_view(text + row[at], row[at + 1] - row[at] - 1);
    };
    if (is_ascii_digit(text[row[fields - 1]]) || !other_headers_.may_be_one(fields, cell)) continue;
    const std::string_view line(text + row[0], row[fields] - row[0] - 1);
    splitter_.split_loosely(line);
    if (other_headers_.judge(line, splitter_.fields()) != Repeat::none) return true;
  }
  return false;
}

std::expected<bool, std::string> CellGrid::is_no_row(std::string_view line) {
  const auto fields = splitter_.fields();
  if (!plan_.headings.empty() && (fields[0].empty() || start_of(fields[0][0]) != Start::row)) {
    const Repeat repeat = repeat_of(plan_.headings, fields);
    if (repeat == Repeat::changed) return std::unexpected(std::string(changed_header));
    if (repeat == Repeat::same || is_frame(line)) return true;
  }
  const Repeat repeat = other_headers_.judge(line, fields);
  if (repeat == Repeat::changed) return std::unexpected(std::string(header_of_other_columns));
  if (repeat == Repeat::in_doubt) return std::unexpected(std::string(header_or_row));
  return repeat == Repeat::same;
}

bool CellGrid::ends_with_number(std::span<const std::string_view> fields) const {
  return is_ascii_digit(fields.back().front()) && ends_like_a_row(plan_.headings, fields.back());
}

Outcome CellGrid::cut_any(std::string_view block) {
  in_place_ = false;
  rows_ = 0;
  stride_ = wanted_.size();
  ensure_size(starts_, 1);
  starts_[0] = 0;
  std::size_t used = 0;
  for (RowCursor rows(block, quoting_); !rows.done();) {
    const std::uint64_t lines_before = rows.lines();
    const std::string_view line = rows.next();
    if (line.empty()) continue;
    if (start_of(line[0]) == Start::irregular && is_comment(line, plan_.dialect)) {
      if (const auto fault = hidden_row_fault(plan_, line)) return std::unexpected(*fault);
      continue;
    }
    if (!splitter_.split(line)) {
      return std::unexpected(
          "a quote is not closed at the end of a field within 1 MiB; close it, or quote the "
          "whole field and double the quotes in it");
    }
    const auto fields = splitter_.fields();
    if (fields.empty()) continue;
    if (!ends_with_number(fields)) {
      const auto skipped = is_no_row(line);
      if (!skipped) return std::unexpected(skipped.error());
      if (*skipped) continue;
    }
    if ((rows.lines() > lines_before + 1 && joins_rows_by_dittos(plan_, line)) ||
        joins_fields_by_dittos()) {
      return std::unexpected(std::string(ditto_marks));
    }
    if (auto fits = check_width(fields.size()); !fits) return fits;

    ensure_size(starts_, ((rows_ + 1) * stride_) + 1);
    ensure_size(copies_, used + ((line.size() + 1) * stride_) + sizeof(std::uint64_t));
    std::uint32_t* start = starts_.data() + (rows_++ * stride_);
    for (const std::uint32_t field : wanted_) {
      if (field < fields.size()) used += fields[field].copy(copies_.data() + used, line.size());
      *++start = static_cast<std::uint32_t>(++used);
    }
  }
  text_ = {copies_.data(), used};
  return {};
}

/// Two of them side by side, as in `",",`, shift the fields after them.
bool CellGrid::joins_fields_by_dittos() const {
  const auto fields = splitter_.fields();
  return fields.size() < plan_.width && splitter_.written() < plan_.width &&
         std::ranges::contains(fields.first(std::min(fields.size(), fields_read_)),
                               quoting_.separator);
}

Outcome CellGrid::check_width(std::size_t fields) const {
  const Separator separator = plan_.dialect.separator;
  if (fields == plan_.width) return {};
  const std::string width = std::to_string(plan_.width);
  if (fields == 1) {
    return std::unexpected("the row has 1 field, not " + width +
                           "; if it is a remark, start it with " +
                           plan_.dialect.comment_marks.substr(0, 1));
  }
  // Where separators show empty fields, a short row is one whose last fields are empty.
  const bool shows_empty = separator != Separator::spaces || splitter_.written() == plan_.width;
  if (fields < plan_.width && shows_empty) return {};
  return std::unexpected(
      "the row has " + std::to_string(fields) + " fields, not " + width +
      (fields < plan_.width ? "; complete or remove it"
                            : "; quote any field that holds a " + std::string(name_of(separator))));
}

ColumnCells CellGrid::cells(std::size_t column) const {
  const std::size_t first = in_place_ ? *plan_.columns[column].field : slots_[column];
  return {text_.data(), starts_.data() + first, stride_, rows_, in_place_};
}

}  // namespace hibana
