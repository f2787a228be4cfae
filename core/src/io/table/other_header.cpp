#include "io/table/other_header.hpp"

#include <algorithm>
#include <ranges>

#include "io/row_blocks.hpp"
#include "io/table/row_splitter.hpp"

namespace hibana {
namespace {

using Fields = std::span<const std::string_view>;

bool pairs_ids(const TablePlan& plan) {
  const auto has_names = [](const TableColumn& column) {
    return column.kind == CellKind::id && column.field && !column.names.empty();
  };
  return plan.columns.size() > 1 && has_names(plan.columns[0]) && has_names(plan.columns[1]);
}

/// Empty if there is none, or if it is a letter, which is as likely an id.
std::string_view own_heading(const TablePlan& plan, const TableColumn& column) {
  if (plan.headings.empty() || !column.field) return {};
  const std::string& heading = plan.headings[*column.field];
  return heading_key(heading).size() > 1 ? std::string_view(heading) : std::string_view();
}

bool names(const TablePlan& plan, std::string_view cell, const TableColumn& column) {
  const std::string_view own = own_heading(plan, column);
  return match_heading(cell, column.names, column.kind) ||
         (!own.empty() && heading_key(cell) == heading_key(own));
}

/// The cells that name the two columns of ids, if the row has both and no number.
std::optional<std::array<std::string_view, 2>> id_headings(const TablePlan& plan, Fields fields) {
  const auto starts_with_digit = [](auto cell) { return !cell.empty() && is_ascii_digit(cell[0]); };
  if (!pairs_ids(plan) || std::ranges::any_of(fields, starts_with_digit)) return std::nullopt;
  std::array<std::string_view, 2> found;
  for (std::size_t role = 0; role < found.size(); ++role) {
    const auto cell = std::ranges::find_if(fields, [&](std::string_view each) {
      return each != found[0] && names(plan, each, plan.columns[role]);
    });
    if (cell == fields.end()) return std::nullopt;
    found[role] = *cell;
  }
  const std::string_view last = fields.back();
  const bool ends_with_digits =
      last.size() > 1 && std::ranges::all_of(last.substr(last.size() - 2), is_ascii_digit);
  if (ends_with_digits || std::ranges::any_of(fields, looks_numeric)) return std::nullopt;
  return found;
}

/// What the table's rows, other than those that could be headers, show of their ids.
struct Ids {
  bool include_words = false;
  bool have_digits = true;
};

/// Among `node3` and `node4`, `node1` is an id too.
bool is_like(std::string_view word, std::string_view id) {
  const auto stem = [](std::string_view text) {
    return text.substr(0, text.find_last_not_of("0123456789") + 1);
  };
  return word == id || (stem(word) != word && stem(word) == stem(id));
}

Ids survey_ids(const TablePlan& plan, const std::array<std::string_view, 2>& words) {
  Ids ids;
  std::size_t rows = 0;
  const auto wanted = [&](std::string_view text) {
    return rows < sample_lines || text.contains(words[0]) || text.contains(words[1]);
  };
  RowSplitter splitter(plan.dialect.separator);
  for (const TextFile& file : plan.source.files) {
    const auto look = [&](const NumberedRow& row) {
      if (!wanted(row.text) || is_comment(row.text, plan.dialect)) return true;
      splitter.split_loosely(row.text);
      const Fields fields = splitter.fields();
      if (fields.size() < 2 || id_headings(plan, fields)) return true;
      ++rows;
      for (const TableColumn& column : std::span(plan.columns).first(2)) {
        if (*column.field >= fields.size()) continue;
        const std::string_view id = fields[*column.field];
        ids.include_words |=
            std::ranges::any_of(words, [&](std::string_view word) { return is_like(word, id); });
        ids.have_digits &= std::ranges::any_of(id, is_ascii_digit);
      }
      return !ids.include_words;
    };
    if (!walk_rows(file, plan.source.longest_line, quoting_of(plan, file), look, wanted)) break;
  }
  ids.have_digits &= rows > 0;
  return ids;
}

}  // namespace

bool heads_same_columns(const TablePlan& plan, Fields headings) {
  if (!pairs_ids(plan) || headings.size() != plan.width) return false;
  return std::ranges::all_of(plan.columns, [&](const TableColumn& column) {
    if (!column.field) return true;
    const std::string_view heading = headings[*column.field];
    const std::string own = plan.headings.empty() ? "" : plan.headings[*column.field];
    if (same_heading(heading, own) && !own.empty()) return true;
    const auto fits = [&](std::string_view each) { return names(plan, each, column); };
    if (!match_heading(heading, column.names, column.kind)) return false;
    if (std::ranges::count_if(headings, fits) > 1) return false;
    const auto is_apart = [&](std::string_view each) {
      const auto apart = std::span(column.names).first(column.names_apart);
      return match_heading(each, apart, column.kind).has_value();
    };
    if (!own.empty() && is_apart(heading) != is_apart(own)) return false;
    // A column that was chosen or guessed may hold something else than its usual names say.
    return column.kind == CellKind::id || own.empty() ||
           (match_heading(own, column.names, column.kind) && same_unit(heading, own));
  });
}

Repeat other_header(const TablePlan& plan, std::string_view line, Fields fields) {
  const auto words = id_headings(plan, fields);
  // A program quotes both headings or neither.
  const auto is_quoted = [&](std::string_view word) {
    return line.contains('"' + std::string(word) + '"');
  };
  if (!words || is_quoted((*words)[0]) != is_quoted((*words)[1])) {
    return Repeat::none;
  }
  const bool names_more = std::ranges::any_of(fields, [&](std::string_view cell) {
    return !std::ranges::contains(*words, cell) &&
           std::ranges::any_of(plan.columns | std::views::drop(2), [&](const auto& column) {
             return column.kind != CellKind::text && names(plan, cell, column);
           });
  });
  const Ids ids = names_more ? Ids() : survey_ids(plan, *words);
  if (ids.include_words) return Repeat::none;
  if (!names_more && !ids.have_digits) return Repeat::in_doubt;
  return heads_same_columns(plan, fields) ? Repeat::same : Repeat::changed;
}

OtherHeaders::OtherHeaders(const TablePlan& plan) : plan_(plan), sought_(pairs_ids(plan)) {
  if (!sought_) return;
  for (std::size_t byte = 0; byte < codes_.size(); ++byte) {
    const char c = lower_case(static_cast<char>(byte));
    if (c >= 'a' && c <= 'z') {
      codes_[byte] = static_cast<std::uint8_t>(c - 'a' + 1);
    } else if (is_kept_in_key(c)) {
      codes_[byte] = 27;
    } else {
      ends_[byte] = both;
    }
  }
  // A cell that starts with punctuation could go on in any way.
  std::ranges::fill_n(starts_.begin(), 32, both);
  for (const std::uint8_t role : {1, 2}) {
    const TableColumn& column = plan.columns[role - 1];
    const std::string own = heading_key(own_heading(plan, column));
    if (!own.empty()) add_name(own, role);
    for (const std::string& name : column.names) {
      for (const std::string_view ending : id_endings) add_name(name + std::string(ending), role);
    }
  }
}

void OtherHeaders::add_name(std::string_view name, std::uint8_t role) {
  if (name.size() < 2) return;
  const std::size_t pair = pair_at(name.data());
  starts_[pair] |= role;
  starts_[pair - (pair % 32)] |= role;  // As in `A-End`.
  const auto last = static_cast<unsigned char>(name.back());
  ends_[last] |= role;
  if (last >= 'a' && last <= 'z') ends_[last - 'a' + 'A'] |= role;
}

Repeat OtherHeaders::judge(std::string_view line, Fields fields) {
  if (!sought_ || !may_be_one(fields.size(), [&](std::size_t at) { return fields[at]; }) ||
      !id_headings(plan_, fields)) {
    return Repeat::none;
  }
  const auto known = judged_.find(line);
  if (known != judged_.end()) return known->second;
  return judged_[std::string(line)] = other_header(plan_, line, fields);
}

}  // namespace hibana
