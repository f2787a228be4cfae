#include "io/quoting.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace hibana {
namespace {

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

/// Whether the character at `at`, inside quotes, only makes the next one plain.
bool is_escape(std::string_view text, std::size_t at, bool backslash) {
  const char escape = backslash ? '\\' : '"';
  return text[at] == escape && at + 1 < text.size() &&
         (text[at + 1] == '"' || text[at + 1] == escape);
}

struct Scan {
  Quote quote;
  /// Whether each quote is escaped or at a field's edge, as when a program wrote it.
  bool tidy;
};

Scan scan(std::string_view line, std::string_view separator, bool open, bool backslash) {
  bool inherited = open;
  bool tidy = true;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] != '"' && line[at] != '\\') continue;
    if (open && is_escape(line, at, backslash)) {
      ++at;
    } else if (line[at] == '"' && !open) {
      open = starts_field(line.substr(0, at), separator);
      tidy &= open;
    } else if (line[at] == '"') {
      const bool at_edge = ends_field(line.substr(at + 1), separator);
      if (inherited && !at_edge) return {Quote::stray, false};
      tidy &= at_edge;
      open = inherited = false;
    }
  }
  return {open ? Quote::open : Quote::closed, tidy};
}

}  // namespace

Escape escape_in(const TextFile& file, Escape otherwise) {
  const char* name = file.path.c_str() + (file.path.rfind('/') + 1);
  return fnmatch("part-[0-9]*-*-*-*-*-*[-.]c[0-9][0-9][0-9].csv*", name, 0) == 0 ? Escape::backslash
                                                                                 : otherwise;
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
  return scan(line, separator, open, uses_backslash(line, open)).quote;
}

bool Quoting::uses_backslash(std::string_view line, bool open) const {
  if (escape == Escape::doubled || !line.contains('\\')) return false;
  const Scan escaped = scan(line, separator, open, true);
  if (!escaped.tidy || escape == Escape::backslash) return escaped.tidy;
  const Scan doubled = scan(line, separator, open, false);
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
