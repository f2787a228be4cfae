#include "workbook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "cell_text.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana::cli {
namespace {

constexpr lxw_row_t last_row = 1'048'575;  // counted from 0, the header
constexpr std::size_t widest_column = 60;

/// Excel shows a number in up to 11 characters, and a sign.
std::size_t width_of(double value) {
  if (value != std::trunc(value) || std::abs(value) >= 1e11) return 12;
  return std::abs(value) < 1e6 ? 7 : 12;
}

template <class T>
T* made(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

}  // namespace

Workbook::Workbook(std::span<const Heading> headings, Destination& destination)
    : headings_(headings), destination_(destination), widths_(headings.size()) {
  check(LXW_NO_ERROR);
  // The library writes only to a path, and seeks in it.
  const std::string path = fmt::format("/proc/self/fd/{}", fileno(archive_.get()));
  lxw_workbook_options options{};
  options.constant_memory = LXW_TRUE;
  book_.reset(made(library_.new_workbook(path.c_str(), &options)));
  for (lxw_format** format : {&text_, &right_, &heading_, &right_heading_}) {
    *format = made(library_.add_format(book_.get()));
  }
  library_.set_number_format(text_, "@");  // It stays text even if it is edited.
  for (lxw_format* format : {heading_, right_heading_}) library_.set_bold(format);
  for (lxw_format* format : {right_, right_heading_}) library_.set_align(format, LXW_ALIGN_RIGHT);
  begin_sheet();
}

void Workbook::begin_sheet() {
  const std::string name = ++sheets_ == 1 ? "Result" : fmt::format("Result {}", sheets_);
  sheet_ = library_.add_sheet(book_.get(), name.c_str());
  check(sheet_ == nullptr ? LXW_ERROR_MEMORY_MALLOC_FAILED : LXW_NO_ERROR);
  library_.freeze_panes(sheet_, 1, 0);
  check(library_.ignore_errors(sheet_, LXW_IGNORE_NUMBER_STORED_AS_TEXT, "A1:XFD1048576"));
  row_ = 0;
  for (std::size_t column = 0; column < headings_.size(); ++column) {
    const auto& [title, content] = headings_[column];
    widths_[column] = title.size();
    write_text(static_cast<lxw_col_t>(column), title,
               content == Content::text ? heading_ : right_heading_);
  }
}

void Workbook::end_sheet() {
  for (std::size_t index = 0; index < widths_.size(); ++index) {
    const auto column = static_cast<lxw_col_t>(index);
    const auto width = static_cast<double>(std::min(widths_[index] + 2, widest_column));
    check(library_.set_column(sheet_, column, column, width, nullptr));
  }
}

lxw_col_t Workbook::enter(std::size_t column, std::size_t width) {
  if (column == 0) {
    if (row_ == last_row) {
      end_sheet();
      begin_sheet();
    }
    ++row_;
  }
  widths_[column] = std::max(widths_[column], width);
  return static_cast<lxw_col_t>(column);
}

void Workbook::add(std::size_t column, std::monostate /*none*/) { enter(column, 0); }

void Workbook::add(std::size_t column, std::string_view text) {
  write_text(enter(column, text.size()), text, text_);
}

void Workbook::add(std::size_t column, double value) {
  if (std::isinf(value)) return write_text(enter(column, 4), value > 0 ? "inf" : "-inf", right_);
  const lxw_col_t place = enter(column, width_of(value));
  check(library_.write_number(sheet_, row_, place, value, nullptr));
}

void Workbook::write_text(lxw_col_t column, std::string_view text, lxw_format* format) {
  if (is_plain_cell(text)) {
    return check(library_.write_string(sheet_, row_, column, (terminated_ = text).c_str(), format));
  }
  auto runs = runs_of(text);
  if (!runs) {
    throw InputError(fmt::format("{}: the {} {} {}, or write a .csv file", destination_.name(),
                                 headings_[column].name, excerpt(text), runs.error()));
  }
  if (runs->size() == 1) {
    return check(library_.write_string(sheet_, row_, column, runs->front().c_str(), format));
  }
  std::vector<lxw_rich_string_tuple> parts;
  std::vector<lxw_rich_string_tuple*> list;
  parts.reserve(runs->size());
  for (std::string& run : *runs) list.push_back(&parts.emplace_back(nullptr, run.data()));
  list.push_back(nullptr);
  check(library_.write_runs(sheet_, row_, column, list.data(), format));
}

void Workbook::check(lxw_error error) const {
  check_scratch_files(destination_.name());
  if (error == LXW_NO_ERROR) return;
  throw JobError(destination_.name() + ": cannot write: " + library_.explain(error));
}

std::vector<std::string> Workbook::finish() {
  end_sheet();
  check(library_.close(book_.release()));
  std::string block(std::size_t{1} << 20, '\0');
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), archive_.get())) {
    destination_.write({block.data(), size});
  }
  if (std::ferror(archive_.get()) != 0) check(LXW_ERROR_READING_TMPFILE);
  if (sheets_ == 1) return {};
  return {fmt::format("{}: a sheet holds 1,048,575 rows, so the result is on {} sheets",
                      destination_.name(), sheets_)};
}

}  // namespace hibana::cli
