#include "io/table/row_splitter.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "hibana/errors.hpp"

namespace hibana {
namespace {

struct SeparatorText {
  std::string_view name;
  std::string_view spelling;
};

constexpr std::array<SeparatorText, 6> separators = {{{"double colon", "::"},
                                                      {"tab", "\t"},
                                                      {"semicolon", ";"},
                                                      {"bar", "|"},
                                                      {"comma", ","},
                                                      {"space", " "}}};

}  // namespace

std::string_view name_of(Separator separator) {
  return separators[std::to_underlying(separator)].name;
}

Separator separator_named(std::string_view text) {
  if (text == "\\t") return Separator::tab;
  if (text == "spaces") return Separator::spaces;
  for (std::size_t index = 0; index < separators.size(); ++index) {
    if (text == separators[index].name || text == separators[index].spelling) {
      return static_cast<Separator>(index);
    }
  }
  throw InputError(excerpt(text) +
                   " is no separator; give comma, tab, semicolon, bar, space or ::");
}

std::string_view spelling_of(Separator separator) {
  return separators[std::to_underlying(separator)].spelling;
}

bool is_comment(std::string_view line, const Dialect& dialect) {
  line = trim_blanks(line);
  return !line.empty() && dialect.comment_marks.contains(line[0]);
}

Quoting quoting_of(const TablePlan& plan, const TextFile& file) {
  return {std::string(spelling_of(plan.dialect.separator)), plan.dialect.comment_marks,
          escape_in(file)};
}

RowSplitter::RowSplitter(const TablePlan& plan, const TextFile& file)
    : separator_(plan.dialect.separator),
      quoting_(quoting_of(plan, file)),
      pairs_(file, plan.source.longest_line,
             "give --backslash-escapes yes for Spark's, or --backslash-escapes no") {
  for (const TableColumn& column : plan.columns) {
    if (is_read(column)) needed_.push_back(*column.field);
  }
}

bool RowSplitter::split(std::string_view line, std::size_t most) {
  fields_.clear();
  unescaped_.clear();
  // Fields point into this buffer, so it must not move.
  if (unescaped_.capacity() < line.size()) unescaped_.reserve(line.size());
  // Files joined end to end keep their byte-order marks.
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  const bool has_backslash = line.contains('\\');
  const bool backslash = has_backslash && quoting_.uses_backslash(line);
  bool closed = true;
  for (skip_blanks(line); !line.empty(); skip_blanks(line)) {
    std::size_t end = 0;
    const std::size_t close = line[0] == '"' ? Quoting::closing_quote(line, backslash) : 0;
    closed &= close != std::string_view::npos;
    bool quoted = close != 0 && close != std::string_view::npos;
    if (quoted) {
      end = close + 1 + find_separator(line.substr(close + 1));
      // In `"Weird Al" Yankovic` the quotes are part of the text.
      quoted = trim_blanks(line.substr(close + 1, end - close - 1)).empty();
      if (quoted) {
        const std::string_view inside = line.substr(1, close - 1);
        fields_.push_back(has_backslash
                              ? pairs_.unescape(quoting_, inside, backslash, unescaped_,
                                                std::ranges::contains(needed_, fields_.size()))
                              : quoting_.unescape(inside, backslash, unescaped_));
      }
    }
    if (!quoted) {
      end = fields_.size() + 1 == most ? line.size() : find_separator(line);
      fields_.push_back(trim_blanks(line.substr(0, end)));
    }
    line.remove_prefix(end == line.size() ? end : end + quoting_.separator.size());
  }
  written_ = fields_.size();
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  return closed;
}

std::size_t RowSplitter::find_separator(std::string_view text) const {
  const std::string_view spelling = quoting_.separator;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (separator_ == Separator::spaces
            ? is_blank(text[i])
            : text[i] == spelling[0] &&
                  (spelling.size() == 1 || text.substr(i).starts_with(spelling))) {
      return i;
    }
  }
  return text.size();
}

void RowSplitter::skip_blanks(std::string_view& text) const {
  while (text.starts_with(' ') || (text.starts_with('\t') && separator_ != Separator::tab)) {
    text.remove_prefix(1);
  }
}

}  // namespace hibana
