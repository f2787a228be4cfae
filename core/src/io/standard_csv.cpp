#include "hibana/io/standard_csv.hpp"

#include <optional>
#include <ranges>
#include <utility>

#include "hibana/io/escape.hpp"
#include "io/table/non_rows.hpp"
#include "io/table/row_splitter.hpp"
#include "io/written_fields.hpp"

namespace hibana {
namespace {

/// A mark does no harm, so it is made anyway before more than this is held back.
constexpr std::size_t most_held = std::size_t{1} << 20U;

struct Row {
  std::string_view text;
  std::string_view separator;
  std::vector<WrittenField> fields = written_fields(text, separator, false);

  [[nodiscard]] bool is_in_doubt() const {
    return std::ranges::any_of(
        fields, [](const auto& field) { return field.quoted && has_two_readings(field.text); });
  }

  /// Whether every reader takes it alike, with quotes and without.
  [[nodiscard]] bool is_free(const WrittenField& field) const {
    const std::size_t start = field.text.data() - text.data();
    const std::size_t quotes = field.quoted ? 1 : 0;
    const std::string_view before = text.substr(0, start - quotes);
    const std::string_view after = text.substr(start + field.text.size() + quotes);
    return (before.empty() || before.ends_with(separator)) &&
           (after.empty() || after.starts_with(separator)) && !field.text.contains('\\') &&
           needs_no_quotes(field.text, separator) &&
           escape_for_csv(field.text, separator.front()) == field.text && !text.starts_with('#') &&
           !text.starts_with('%') && !is_frame(text);
  }

  [[nodiscard]] bool has_free_field() const {
    return std::ranges::any_of(fields, [&](const auto& field) { return is_free(field); });
  }
};

bool any_row(std::string_view rows, const std::string& separator, const auto& test) {
  const Quoting standard{separator};
  for (RowCursor cursor(rows, standard); !cursor.done();) {
    if (std::invoke(test, Row{cursor.next(), separator})) return true;
  }
  return false;
}

}  // namespace

StandardCsv::StandardCsv(Sink sink, std::string separator)
    : sink_(std::move(sink)), separator_(std::move(separator)) {}

StandardCsv::StandardCsv(Sink sink, Separator separator)
    : StandardCsv(std::move(sink), std::string(spelling_of(separator))) {}

void StandardCsv::write(std::string_view rows) {
  if (rows.empty()) return;
  if (marked_) return sink_(rows);
  const bool has_quotes = rows.contains('"');
  in_doubt_ = in_doubt_ || (has_quotes && rows.contains(R"(\\)") &&
                            any_row(rows, separator_, &Row::is_in_doubt));
  // With no quotes, the last row is found without reading the others.
  const std::size_t last = has_quotes ? 0 : rows.substr(0, rows.size() - 1).rfind('\n') + 1;
  if (!in_doubt_ && any_row(rows.substr(last), separator_, &Row::has_free_field)) {
    finish();
    if (last > 0) sink_(rows.substr(0, last));
    held_ = rows.substr(last);
    return;
  }
  held_ += rows;
  const bool is_full = held_.size() > most_held;
  if (in_doubt_ || (is_full && has_quotes)) marked_ = mark_held();
  if (marked_ || is_full) finish();
}

// The mark goes in the nearest row up to the first in doubt, however the rows came in.
bool StandardCsv::mark_held() {
  std::optional<std::string_view> bare;
  std::optional<std::string_view> quoted;
  bool reached = false;
  any_row(held_, separator_, [&](const Row& row) {
    for (const WrittenField& field : row.fields | std::views::reverse) {
      if (row.is_free(field)) (field.quoted ? quoted : bare) = field.text;
    }
    reached = reached || row.is_in_doubt();
    return reached && (bare || quoted);
  });
  if (bare && !quoted) {
    held_.replace(bare->data() - held_.data(), bare->size(), '"' + std::string(*bare) + '"');
  } else if (quoted && !bare) {
    held_.replace(quoted->data() - held_.data() - 1, quoted->size() + 2, std::string(*quoted));
  }
  return bare || quoted;
}

void StandardCsv::finish() {
  if (!held_.empty()) sink_(held_);
  held_.clear();
}

std::string StandardCsv::take_held() { return std::exchange(held_, {}); }

}  // namespace hibana
