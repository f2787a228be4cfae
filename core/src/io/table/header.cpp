#include "io/table/header.hpp"

#include <algorithm>
#include <array>

#include "io/table/row_names.hpp"

namespace hibana {
namespace {

using namespace std::string_view_literals;

constexpr std::array missing_values = {""sv, "na"sv, "nan"sv, "null"sv, "none"sv, "inf"sv};
constexpr std::array row_numbers = {""sv,    "unnamed0"sv, "id"sv,    "index"sv,
                                    "row"sv, "no"sv,       "number"sv};
constexpr std::array moments = {"year"sv, "timestamp"sv, "ts"sv, "date"sv, "datetime"sv};
/// Known names that say nothing alone, since remarks have them too: `# exported from atlas`.
constexpr std::array everyday_words = {""sv, "from"sv, "to"sv, "no"sv};

bool is_heading_of(const std::string& cell, const ColumnRequest& request) {
  const std::string chosen = looks_numeric(request.chosen) ? "" : heading_key(request.chosen);
  return match_heading(cell, request.names, request.kind) ||
         (!chosen.empty() && heading_key(cell) == chosen);
}

bool is_named_in(std::span<const std::string> cells, const ColumnRequest& request) {
  return std::ranges::any_of(cells,
                             [&](const std::string& cell) { return is_heading_of(cell, request); });
}

bool has_known_name(std::span<const std::string> words, Requests requests) {
  const auto is_known = [&](const std::string& word) {
    return !std::ranges::contains(everyday_words, heading_key(word)) &&
           (names_row_number(word) || names_moment(word) ||
            std::ranges::any_of(requests,
                                [&](const auto& request) { return is_heading_of(word, request); }));
  };
  return std::ranges::none_of(words, looks_numeric) && std::ranges::any_of(words, is_known);
}

/// pandas heads columns that have no names `0,1,2`. That is no row if it follows the empty heading
/// of an index, or stands above ids that are all words.
bool numbers_columns(SampleRows rows) {
  const auto cells = std::span(rows[0].cells).subspan(rows[0].cells[0].empty() ? 1 : 0);
  for (std::size_t field = 0; field < cells.size(); ++field) {
    if (cells[field] != std::to_string(field)) return false;
  }
  const auto holds_words = [&](std::size_t field) {
    return std::ranges::all_of(rows.subspan(1), [&](const SampleRow& row) {
      return field < row.cells.size() && !looks_numeric(row.cells[field]);
    });
  };
  return cells.size() > 1 &&
         (rows[0].cells[0].empty() || (rows.size() > 2 && (holds_words(0) || holds_words(1))));
}

}  // namespace

std::string heading_key(std::string_view heading) {
  std::string key;
  for (const char c : heading) {
    if ((c == '(' || c == '[') && !key.empty()) break;
    if (is_kept_in_key(c)) key += lower_case(c);
  }
  return key;
}

std::string heading_unit(std::string_view heading) {
  const std::string_view rest(std::ranges::find_if(heading, is_kept_in_key), heading.end());
  std::string unit;
  for (const char c : rest.substr(std::min(rest.size(), rest.find_first_of("([")))) {
    if (!"()[] "sv.contains(c)) unit += lower_case(c);
  }
  return unit;
}

bool same_unit(std::string_view one, std::string_view other) {
  const std::array units = {heading_unit(one), heading_unit(other)};
  return units[0].empty() || units[1].empty() || units[0] == units[1];
}

bool same_heading(std::string_view one, std::string_view other) {
  return heading_key(one) == heading_key(other) && same_unit(one, other);
}

bool same_headings(std::span<const std::string> one, std::span<const std::string> other) {
  return std::ranges::equal(one, other, same_heading);
}

bool names_row_number(std::string_view heading) {
  return std::ranges::contains(row_numbers, heading_key(heading));
}

bool names_moment(std::string_view heading) {
  return std::ranges::contains(moments, heading_key(heading));
}

std::optional<std::size_t> match_heading(std::string_view heading,
                                         std::span<const std::string> names, CellKind kind) {
  const std::string key = heading_key(heading);
  const auto endings = std::span(id_endings).first(kind == CellKind::id ? id_endings.size() : 1);
  for (std::size_t name = 0; name < names.size(); ++name) {
    if (!key.starts_with(names[name])) continue;
    const auto ending =
        std::ranges::find(endings, std::string_view(key).substr(names[name].size()));
    if (ending != endings.end()) {
      return (name * id_endings.size()) + static_cast<std::size_t>(ending - endings.begin());
    }
  }
  return std::nullopt;
}

bool names_required(std::span<const std::string> cells, Requests requests) {
  return std::ranges::all_of(requests, [&](const ColumnRequest& request) {
    return !request.required || is_named_in(cells, request);
  });
}

bool first_row_recurs(SampleRows rows) {
  const auto& first = rows[0].cells;
  const auto leading = std::span(first).first(std::min<std::size_t>(2, first.size()));
  return std::ranges::any_of(rows.subspan(1), [&](const SampleRow& row) {
    return row.cells != first && std::ranges::any_of(leading, [&](const std::string& cell) {
             return !cell.empty() && std::ranges::contains(row.cells, cell);
           });
  });
}

std::size_t title_rows(SampleRows rows, Separator separator) {
  const bool may_be_words = separator == Separator::spaces && is_numeric_field(rows, 0);
  const std::size_t width = usual_width(rows);
  const auto is_title = [&](SampleRows rest) {
    const auto& cells = rest[0].cells;
    return cells.size() == 1 ||
           (may_be_words && cells.size() != width && !looks_numeric(cells[0]) &&
            !looks_numeric(cells[1]) && row_names_in(rest, separator) == RowNames::absent);
  };
  std::size_t title = 0;
  while (title < rows.size() && is_title(rows.subspan(title))) ++title;
  return title <= most_title_rows && usual_width(rows.subspan(title)) > 1 ? title : 0;
}

std::optional<std::size_t> find_named_header(SampleRows rows, Requests requests) {
  for (std::size_t row = 0; row < std::min(rows.size(), most_title_rows + 1); ++row) {
    if (!names_required(rows[row].cells, requests)) continue;
    // `source,target,5` is a link, while `from,to,2024` heads a column named for a year.
    if (std::ranges::none_of(rows[row].cells, looks_numeric) ||
        (row == 0 && rows.size() > 1 && !first_row_recurs(rows))) {
      return row;
    }
  }
  return std::nullopt;
}

bool has_unnamed_header(SampleRows rows, Requests requests) {
  if (numbers_columns(rows)) return true;
  const auto& first = rows[0].cells;
  if (first.size() < 2 || std::ranges::any_of(first, looks_numeric) || first_row_recurs(rows)) {
    return false;
  }
  for (std::size_t field = 0; field < first.size(); ++field) {
    if (is_numeric_field(rows.subspan(1), field) &&
        !std::ranges::contains(missing_values, heading_key(first[field]))) {
      return true;
    }
  }
  return std::ranges::any_of(requests, [&](const ColumnRequest& request) {
    return request.required && is_named_in(first, request);
  });
}

std::optional<std::size_t> find_header_below_notes(SampleRows rows, Requests requests) {
  const std::size_t width = usual_width(rows);
  for (std::size_t row = 0; row < std::min(rows.size(), most_title_rows + 1); ++row) {
    const SampleRows rest = rows.subspan(row);
    if (rest[0].cells.size() >= width) {
      return has_unnamed_header(rest, requests) ? std::optional(row) : std::nullopt;
    }
    if (first_row_recurs(rest)) break;
  }
  return std::nullopt;
}

std::vector<std::string> headings_in_comment(std::string_view comment, Separator separator,
                                             std::size_t width, Requests requests) {
  // As in `# format: as0|as1|type`.
  const std::size_t colon = separator == Separator::double_colon ? comment.npos : comment.find(':');
  const std::array line = {
      SampleLine{.text = std::string(colon == comment.npos ? comment : comment.substr(colon + 1))}};
  for (const Separator attempt : {separator, Separator::spaces}) {
    for (SampleRow& row : split_lines(line, attempt)) {
      if (row.cells.size() != width) continue;
      // In `#,Von,Nach` the mark is itself the heading of the rows' numbers.
      const bool numbered = attempt != Separator::tab && row.cells[0].empty() &&
                            std::ranges::none_of(row.cells, looks_numeric);
      if (numbered || names_required(row.cells, requests) || has_known_name(row.cells, requests)) {
        return row.cells;
      }
    }
  }
  return {};
}

}  // namespace hibana
