#include "files/fields.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace hibana::ml::detail {
namespace {

class RowCursor {
 public:
  RowCursor(std::string_view& text, Separator separator)
      : text_(text), separator_(separator), blanks_(separator == Separator::tab ? " " : " \t") {}

  /// Moves to the next field. False at the end of the row.
  bool advance() {
    text_ = after_blanks(text_);
    if (!text_.empty() && text_[0] != '\n') return true;
    text_.remove_prefix(text_.empty() ? 0 : 1);
    return false;
  }

  std::optional<std::string> take_quoted() {
    if (text_[0] != '"') return std::nullopt;
    const bool may_break = separator_ == Separator::comma || separator_ == Separator::semicolon;
    std::string field;
    std::size_t at = 1;
    for (; at < text_.size() && (may_break || text_[at] != '\n'); ++at) {
      if (text_[at] == '"' && !text_.substr(++at).starts_with('"')) {
        const std::string_view rest = text_.substr(at);
        if (!ends_field(rest) && !ends_field(after_blanks(rest))) break;
        text_ = rest;
        take_plain(false);
        return field;
      }
      field += text_[at];
    }
    return std::nullopt;
  }

  std::string take_plain(bool to_end_of_line) {
    std::size_t end = 0;
    while (to_end_of_line ? end < text_.size() && text_[end] != '\n'
                          : !ends_field(text_.substr(end))) {
      ++end;
    }
    const std::string_view field = text_.substr(0, end);
    text_.remove_prefix(end + separator_length(text_.substr(end)));
    return std::string(field.substr(0, field.find_last_not_of(" \t") + 1));
  }

 private:
  [[nodiscard]] std::string_view after_blanks(std::string_view text) const {
    return text.substr(std::min(text.size(), text.find_first_not_of(blanks_)));
  }

  [[nodiscard]] std::size_t separator_length(std::string_view text) const {
    constexpr std::array<std::string_view, 6> spellings{"::", "\t", ";", "|", ",", " "};
    const std::string_view spelling = spellings[std::to_underlying(separator_)];
    if (separator_ == Separator::spaces && text.starts_with('\t')) return 1;
    return text.starts_with(spelling) ? spelling.size() : 0;
  }

  [[nodiscard]] bool ends_field(std::string_view rest) const {
    return rest.empty() || rest[0] == '\n' || separator_length(rest) > 0;
  }

  std::string_view& text_;
  Separator separator_;
  std::string_view blanks_;
};

}  // namespace

std::vector<std::string> take_fields(std::string_view& text, Separator separator,
                                     std::size_t most) {
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark)) {
    text.remove_prefix(mark.size());
  }
  std::vector<std::string> fields;
  for (RowCursor cursor(text, separator); cursor.advance();) {
    auto quoted = cursor.take_quoted();
    fields.push_back(quoted ? std::move(*quoted) : cursor.take_plain(fields.size() + 1 == most));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

bool is_remark(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t");
  return first != std::string_view::npos && Dialect().comment_marks.contains(line[first]);
}

}  // namespace hibana::ml::detail
