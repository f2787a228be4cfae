#include "io/table/cell_grid.hpp"

#include <algorithm>
#include <cctype>

#include "io/line_blocks.hpp"
#include "io/table/field_scan.hpp"
#include "io/table/hidden_rows.hpp"

namespace hibana {
namespace {

constexpr char start_of_byte_order_mark = '\xEF';

template <class T>
void ensure_size(Array<T>& array, std::size_t size) {
  if (array.size() < size) array.resize(size);
}

}  // namespace

CellGrid::CellGrid(const TablePlan& plan)
    : plan_(plan), quoting_(quoting_of(plan.dialect)), splitter_(plan.dialect.separator) {
  for (const TableColumn& column : plan.columns) {
    slots_.push_back(wanted_.size());
    if (!is_read(column)) continue;
    wanted_.push_back(*column.field);
    fields_read_ = std::max<std::size_t>(fields_read_, *column.field + 1);
  }
  std::string suspects = plan.dialect.comment_marks + " \t" + start_of_byte_order_mark;
  if (!plan.headings.empty()) {
    suspects +=
        plan.headings[0].empty() ? spelling_of(plan.dialect.separator)[0] : plan.headings[0][0];
  }
  for (const char c : suspects) suspect_[static_cast<unsigned char>(c)] = true;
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
         holds_only_rows(fields, crlf);
}

bool CellGrid::cut_needlessly_quoted(std::string_view block) {
  const Separator kind = plan_.dialect.separator;
  if (kind == Separator::double_colon || kind == Separator::spaces || !block.contains('"'))
    return false;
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
    if (suspect_[static_cast<unsigned char>(*line)]) [[unlikely]] {
      const std::string_view text(line, next);
      if (is_blank(*line) || *line == start_of_byte_order_mark || is_comment(text, plan_.dialect) ||
          starts_like_header(text)) {
        return false;
      }
    }
  }
  return true;
}

bool CellGrid::starts_like_header(std::string_view line) const {
  const std::string& first = plan_.headings[0];
  return line.starts_with(first) &&
         std::isalnum(static_cast<unsigned char>(line[first.size()])) == 0;
}

Outcome CellGrid::cut_any(std::string_view block) {
  in_place_ = false;
  rows_ = 0;
  stride_ = wanted_.size();
  ensure_size(starts_, 1);
  starts_[0] = 0;
  std::size_t used = 0;
  for (RowCursor rows(block, quoting_); !rows.done();) {
    const std::string_view line = rows.next();
    if (is_comment(line, plan_.dialect)) {
      if (const auto fault = hidden_row_fault(plan_, line)) return std::unexpected(*fault);
      continue;
    }
    if (!splitter_.split(line)) {
      return std::unexpected(
          "a quote is not closed at the end of a field within 1 MiB; close it, or quote the "
          "whole field and double the quotes in it");
    }
    const auto fields = splitter_.fields();
    if (fields.empty() || std::ranges::equal(fields, plan_.headings)) continue;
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
