#include "io/row_end.hpp"

#include "io/quote_scan.hpp"

namespace hibana {

bool may_end_row(const Quoting& quoting, std::string_view line, bool open) {
  if (quoting.escape != Escape::either || !line.contains('\\')) return false;
  const Quoting standard{quoting.separator, quoting.comment_marks, Escape::doubled};
  return standard.after(line, open) == Quote::open && quoting.after(line, open) == Quote::closed &&
         scan_quotes(line, quoting.separator, open, false).tidy;
}

Quote RowEnd::add(std::string_view line) {
  const bool open = added_++ > 0;
  if (in_doubt_) {
    const QuoteScan standard = scan_quotes(line, quoting_.separator, true, false);
    if (!standard.tidy) return Quote::closed;
    if (standard.quote == Quote::closed) lines_ = added_;
    return standard.quote;
  }
  const Quote quote = quoting_.after(line, open);
  if (quote != Quote::closed) {
    has_escaped_ |= quoting_.uses_backslash(line, open);
    return quote;
  }
  lines_ = added_;
  in_doubt_ = !has_escaped_ && may_end_row(quoting_, line, open);
  return in_doubt_ ? Quote::open : Quote::closed;
}

}  // namespace hibana
