#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/line_blocks.hpp"

namespace hibana {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

[[nodiscard]] inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// A blank that may lie around a field, since it is not the separator.
[[nodiscard]] inline bool is_padding(char c, std::string_view separator) {
  return is_blank(c) && separator != std::string_view(&c, 1);
}

/// How a line leaves its row.
enum class Quote : std::uint8_t {
  closed,
  open,
  /// Text follows the quote that would close an earlier line's, so that one was no quote at all.
  stray,
};

/// How a quote is written inside quotes.
enum class Escape : std::uint8_t {
  doubled,
  /// Doubled, but `\"` in a line that makes more sense that way.
  either,
  /// As Spark does: `\"`, and `\\` for a backslash. Doubled in a line that makes no sense that way.
  backslash,
};

/// As it was planned.
[[nodiscard]] Escape escape_in(const TextFile& file);

/// Which line breaks lie inside fields. A quote opens only at a field's start: in `5" nail` it is
/// text.
struct Quoting {
  /// A space stands for any blank. If this is empty, each line is a row.
  std::string separator = {};
  /// A line that starts with one of these opens no quote.
  std::string comment_marks = {};
  Escape escape = Escape::doubled;

  [[nodiscard]] bool may_join(std::string_view lines) const {
    return !separator.empty() && lines.contains('"');
  }
  [[nodiscard]] Quote after(std::string_view line, bool open) const;
  /// Of a line, or of a whole row.
  [[nodiscard]] bool uses_backslash(std::string_view line, bool open = false) const;

  /// The position of the quote that closes the one at the start of `text`, or `npos`.
  [[nodiscard]] static std::size_t closing_quote(std::string_view text, bool backslash);
  /// The inside of a quoted field without its escapes, appended to `buffer` if it has any.
  [[nodiscard]] std::string_view unescape(std::string_view quoted, bool backslash,
                                          std::string& buffer) const;
};

/// Hands out the rows of a block one at a time, without their last line endings. A row whose quote
/// does not close properly within the block is its first line alone.
class RowCursor {
 public:
  RowCursor(std::string_view block, const Quoting& quoting)
      : lines_(block), quoting_(quoting.may_join(block) ? &quoting : nullptr) {}

  [[nodiscard]] bool done() const { return lines_.done(); }
  /// Where the next row starts.
  [[nodiscard]] std::size_t position() const { return lines_.position(); }
  /// The lines handed out so far.
  [[nodiscard]] std::uint64_t lines() const { return count_; }
  /// Of the latest row.
  [[nodiscard]] Quote quote() const { return quote_; }

  std::string_view next() {
    const std::string_view line = lines_.next();
    ++count_;
    return quoting_ == nullptr ? line : whole_row(line);
  }

 private:
  std::string_view whole_row(std::string_view first);

  LineCursor lines_;
  const Quoting* quoting_;
  std::uint64_t count_ = 0;
  Quote quote_ = Quote::closed;
};

}  // namespace hibana
