#include "io/quoting.hpp"

#include <algorithm>

#include "io/quote_scan.hpp"
#include "io/row_end.hpp"

namespace hibana {

Escape escape_in(const TextFile& file) {
  if (!file.backslash_escapes) return Escape::either;
  return *file.backslash_escapes ? Escape::backslash : Escape::doubled;
}

Quote Quoting::after(std::string_view line, bool open) const {
  if (!open) {
    const auto first = std::ranges::find_if_not(line, is_blank);
    if (first == line.end() || comment_marks.contains(*first)) return Quote::closed;
    // A last quote that is neither escaped nor at a field's start leaves none open.
    const std::size_t last = line.rfind('"');
    if (last == std::string_view::npos) return Quote::closed;
    const std::string_view before = line.substr(0, last);
    if (!before.ends_with('"') && !before.ends_with('\\') && !starts_field(before, separator)) {
      return Quote::closed;
    }
  }
  return scan_quotes(line, separator, open, uses_backslash(line, open)).quote;
}

bool Quoting::uses_backslash(std::string_view line, bool open) const {
  if (escape == Escape::doubled || !line.contains('\\')) return false;
  const QuoteScan escaped = scan_quotes(line, separator, open, true);
  if (!escaped.tidy || escape == Escape::backslash) return escaped.tidy;
  const QuoteScan doubled = scan_quotes(line, separator, open, false);
  return !doubled.tidy || (doubled.quote == Quote::open && escaped.quote == Quote::closed);
}

std::size_t Quoting::closing_quote(std::string_view text, bool backslash) {
  const auto next = [&](std::size_t from) {
    return backslash ? text.find_first_of("\"\\", from) : text.find('"', from);
  };
  for (std::size_t at = next(1); at != std::string_view::npos; at = next(at + 1)) {
    if (is_escape(text, at, backslash)) {
      ++at;
    } else if (text[at] == '"') {
      return at;
    }
  }
  return std::string_view::npos;
}

std::string_view Quoting::unescape(std::string_view quoted, bool backslash,
                                   std::string& buffer) const {
  // An id must read the same whether or not its line has an escaped quote elsewhere.
  if (!quoted.contains('"') && !(backslash && escape == Escape::backslash)) return quoted;
  const std::size_t start = buffer.size();
  for (std::size_t at = 0; at < quoted.size(); ++at) {
    if (is_escape(quoted, at, backslash)) ++at;
    buffer += quoted[at];
  }
  return std::string_view(buffer).substr(start);
}

std::string_view RowCursor::whole_row(std::string_view first) {
  RowEnd end(*quoting_);
  quote_ = end.add(first);
  if (quote_ == Quote::closed) return first;
  std::string_view row = first;
  const std::uint64_t lines_before = count_ - 1;
  for (LineCursor further = lines_; quote_ == Quote::open && !further.done();) {
    const std::string_view line = further.next();
    quote_ = end.add(line);
    if (!end.takes_latest()) continue;
    row = {first.data(), line.data() + line.size()};
    lines_ = further;
    count_ = lines_before + end.lines();
  }
  return row;
}

}  // namespace hibana
