#include "io/quoting.hpp"

#include <algorithm>

namespace hibana {
namespace {

bool is_padding(char c, std::string_view separator) {
  return is_blank(c) && separator != std::string_view(&c, 1);
}

bool starts_field(std::string_view before, std::string_view separator) {
  if (before.empty() || before.ends_with(separator)) return true;
  if (separator == " ") return is_blank(before.back()) || before == byte_order_mark;
  while (!before.empty() && is_padding(before.back(), separator)) before.remove_suffix(1);
  return before.empty() || before.ends_with(separator) || before == byte_order_mark;
}

bool ends_field(std::string_view rest, std::string_view separator) {
  if (separator == " ") return rest.empty() || is_blank(rest.front());
  while (!rest.empty() && is_padding(rest.front(), separator)) rest.remove_prefix(1);
  return rest.empty() || rest.starts_with(separator);
}

}  // namespace

Quote Quoting::after(std::string_view line, bool open) const {
  if (!open) {
    const auto first = std::ranges::find_if_not(line, is_blank);
    if (first == line.end() || comment_marks.contains(*first)) return Quote::closed;
    // A last quote that is neither doubled nor at a field's start leaves none open.
    const std::size_t last = line.rfind('"');
    if (last == std::string_view::npos) return Quote::closed;
    const std::string_view before = line.substr(0, last);
    if (!before.ends_with('"') && !starts_field(before, separator)) return Quote::closed;
  }
  bool inherited = open;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] != '"') continue;
    if (!open) {
      open = starts_field(line.substr(0, at), separator);
    } else if (at + 1 < line.size() && line[at + 1] == '"') {
      ++at;
    } else if (inherited && !ends_field(line.substr(at + 1), separator)) {
      return Quote::stray;
    } else {
      open = inherited = false;
    }
  }
  return open ? Quote::open : Quote::closed;
}

std::string_view RowCursor::whole_row(std::string_view first) {
  quote_ = quoting_->after(first, false);
  if (quote_ == Quote::closed) return first;
  LineCursor further = lines_;
  for (std::uint64_t more = 1; quote_ == Quote::open && !further.done(); ++more) {
    const std::string_view line = further.next();
    quote_ = quoting_->after(line, true);
    if (quote_ != Quote::closed) continue;
    lines_ = further;
    count_ += more;
    return {first.data(), line.data() + line.size()};
  }
  return first;
}

}  // namespace hibana
