#include "engine/csv_rows.hpp"

#include <algorithm>
#include <utility>

namespace hibana::python {
namespace {

constexpr bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

/// Jumps from quote to quote. A place that is not found is the size of the text.
class Scanner {
 public:
  Scanner(std::string_view text, const CsvSyntax& syntax) : text_(text), syntax_(syntax) {}

  CsvRows take(std::size_t at_least, bool whole) {
    std::size_t end = line_end(std::min(at_least, text_.size()));
    for (std::size_t at = next_mark(0, end); at < end; at = next_mark(at, end)) {
      const std::optional<std::size_t> next = pass(at);
      if (cut_off_ && !whole) return {};
      if (!next) return {.end = at, .standard = {}, .unclosed = true};
      at = *next;
      if (at > end) end = line_end(at);
    }
    if (!whole && end + 1 >= text_.size()) return {};
    end = std::min(text_.size(), end + (text_.substr(end).starts_with("\r\n") ? 2 : 1));
    if (copied_ == 0) return {.end = end, .standard = {}};
    drop(end, end);
    return {.end = end, .standard = std::move(standard_)};
  }

 private:
  template <class Test>
  [[nodiscard]] std::size_t find(std::size_t at, std::size_t end, Test test) const {
    while (at < end && !test(text_[at])) ++at;
    return at;
  }

  [[nodiscard]] std::size_t line_end(std::size_t at) const {
    return find(at, text_.size(), ends_line);
  }

  [[nodiscard]] bool ends_field(char byte) const {
    return byte == syntax_.separator || ends_line(byte);
  }

  [[nodiscard]] bool is_blank(char byte) const {
    return (byte == ' ' || byte == '\t') && byte != syntax_.separator;
  }

  [[nodiscard]] bool on_one_line(std::size_t begin, std::size_t end) const {
    return end < text_.size() && find(begin, end, ends_line) == end;
  }

  [[nodiscard]] std::size_t next_mark(std::size_t at, std::size_t end) const {
    if (syntax_.comment != 0) {
      return find(at, end, [&](char byte) {
        return byte == syntax_.comment || (byte == syntax_.quote && byte != 0);
      });
    }
    return syntax_.quote == 0 ? end : std::min(end, text_.substr(0, end).find(syntax_.quote, at));
  }

  /// Whether the byte at `at` only makes the next one plain.
  [[nodiscard]] bool escapes(std::size_t at, char escape) const {
    if (at + 1 >= text_.size()) return false;
    const char next = text_[at + 1];
    if (text_[at] == syntax_.quote) return next == syntax_.quote;
    return text_[at] == escape && (next == syntax_.quote || next == escape);
  }

  std::size_t closing_quote(std::size_t open, char escape) {
    std::size_t at = open + 1;
    for (; at < text_.size(); ++at) {
      if (text_[at] != syntax_.quote && text_[at] != escape) continue;
      if (escapes(at, escape)) {
        ++at;
      } else if (text_[at] == syntax_.quote) {
        break;
      }
    }
    cut_off_ |= at + 1 >= text_.size();
    return at;
  }

  [[nodiscard]] bool closes_field(std::size_t close) const {
    if (close == text_.size()) return false;
    const std::size_t next = find(close + 1, text_.size(), [&](char c) { return !is_blank(c); });
    return next == text_.size() || ends_field(text_[next]);
  }

  /// Whether the next quote on the line is not at a field's start, so that it needs this one.
  [[nodiscard]] bool opens_field(std::size_t quote) const {
    std::size_t next =
        find(quote + 1, text_.size(), [&](char c) { return c == syntax_.quote || ends_line(c); });
    if (next == text_.size() || text_[next] != syntax_.quote) return false;
    while (next > quote + 1 && is_blank(text_[next - 1])) --next;
    return text_[next - 1] != syntax_.separator;
  }

  /// The place after the comment or field that a mark at `at` may begin. None if it has no end.
  std::optional<std::size_t> pass(std::size_t at) {
    if (text_[at] != syntax_.quote) {
      if (at > 0 && !ends_line(text_[at - 1])) return at + 1;
      drop(at, line_end(at));
      return copied_;
    }
    std::size_t start = at;
    while (syntax_.trim && start > 0 && is_blank(text_[start - 1])) --start;
    if (start > 0 && !ends_field(text_[start - 1])) return at + 1;
    if (start < at) drop(start, at);
    return pass_quoted(at);
  }

  std::optional<std::size_t> pass_quoted(std::size_t open) {
    char escape = syntax_.escape.value_or(syntax_.quote);
    std::size_t close = closing_quote(open, escape);
    if (!syntax_.escape && !(closes_field(close) && on_one_line(open, close)) &&
        text_.substr(open, close - open).contains('\\')) {
      const std::size_t other = closing_quote(open, '\\');
      if (closes_field(other) && (!closes_field(close) || opens_field(close))) {
        close = other;
        escape = '\\';
      }
    }
    if (closes_field(close)) {
      if (escape != syntax_.quote) unescape(open + 1, close, escape);
      return close + 1;
    }
    if (!on_one_line(open, close)) return std::nullopt;
    return quote_plain_text(open, find(close, text_.size(), [&](char c) { return ends_field(c); }));
  }

  void unescape(std::size_t at, std::size_t end, char escape) {
    for (; at < end; ++at) {
      if (!escapes(at, escape)) continue;
      drop(at, at + 1);
      if (text_[++at] == syntax_.quote) standard_ += syntax_.quote;
    }
  }

  /// For a field that only begins with a quotation, as in `"Weird Al" Yankovic`.
  std::size_t quote_plain_text(std::size_t begin, std::size_t end) {
    drop(begin, end);
    standard_ += syntax_.quote;
    for (const char byte : text_.substr(begin, end - begin)) {
      standard_.append(byte == syntax_.quote ? 2 : 1, byte);
    }
    standard_ += syntax_.quote;
    return end;
  }

  /// Copies the text before `begin` to the standard form, and leaves out that up to `end`.
  void drop(std::size_t begin, std::size_t end) {
    standard_ += text_.substr(copied_, begin - copied_);
    copied_ = end;
  }

  std::string_view text_;
  CsvSyntax syntax_;
  std::string standard_;
  std::size_t copied_ = 0;
  bool cut_off_ = false;  ///< A search met the end of the text.
};

}  // namespace

CsvRows take_csv_rows(std::string_view text, std::size_t at_least, bool whole,
                      const CsvSyntax& syntax) {
  return Scanner(text, syntax).take(at_least, whole);
}

}  // namespace hibana::python
