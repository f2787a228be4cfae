// Gives each requested column a field: by the user's choice, then by name, then by position.

#include <algorithm>
#include <ranges>

#include "hibana/errors.hpp"
#include "hibana/ids/id.hpp"
#include "io/table/header.hpp"

namespace hibana {
namespace {

using FieldNumbers = std::vector<std::uint32_t>;

bool names_id(const std::string& heading) {
  return heading.ends_with("_id") || heading.ends_with(" id") || heading.ends_with("Id") ||
         heading.ends_with("ID") || names_row_number(heading);
}

/// Whether a field goes up by one from each row to the next.
bool counts_rows(SampleRows rows, std::uint32_t field) {
  const auto number = [&](const SampleRow& row) -> std::int64_t {
    return field < row.cells.size() ? canonical_number(row.cells[field]).value_or(-2) : -2;
  };
  const auto breaks = [](std::int64_t one, std::int64_t next) { return one != next - 1; };
  return rows.size() > 2 && std::ranges::adjacent_find(rows, breaks, number) == rows.end();
}

class ColumnAssigner {
 public:
  ColumnAssigner(TablePlan& plan, SampleRows rows) : plan_(plan), rows_(rows) {}

  [[nodiscard]] std::uint32_t by_choice(const ColumnRequest& request) const {
    const FieldNumbers fields = headed(request.chosen);
    if (fields.size() > 1) {
      fail("each of the columns " + list(fields) + " could be " + excerpt(request.chosen) +
           "; choose one by its whole heading or by its position");
    }
    if (!fields.empty()) return fields[0];
    const std::int64_t position = canonical_number(request.chosen).value_or(0);
    if (position < 1 || position > plan_.width) {
      fail("there is no column " + excerpt(request.chosen) + "; the columns are " +
           list(fields_where([](std::uint32_t) { return true; })));
    }
    return static_cast<std::uint32_t>(position - 1);
  }

  [[nodiscard]] std::optional<std::uint32_t> by_name(const ColumnRequest& request) const {
    if (plan_.headings.empty()) return std::nullopt;
    const auto match = [&](std::uint32_t field) {
      return match_heading(plan_.headings[field], request.names, request.kind);
    };
    FieldNumbers fields =
        fields_where([&](std::uint32_t field) { return is_free(field) && match(field); });
    if (fields.empty()) {
      if (request.required) refuse_named_as_number(request);
      return std::nullopt;
    }
    std::ranges::stable_sort(fields, {}, match);
    if (fields.size() > 1 && request.kind != CellKind::unread &&
        (request.strict || match(fields[0]) == match(fields[1]))) {
      fail_in_doubt(fields, request);
    }
    return fields[0];
  }

  /// `position` counts the positional requests before this one.
  [[nodiscard]] std::optional<std::uint32_t> by_position(const ColumnRequest& request,
                                                         std::uint32_t position) {
    if (plan_.headings.empty()) {
      return position < plan_.width && is_free(position) ? std::optional(position) : std::nullopt;
    }
    if (request.kind == CellKind::number) return by_numbers(request, position);
    // pandas writes its index first, with no heading.
    const std::uint32_t field = position + (plan_.headings[0].empty() ? 1 : 0);
    if (!request.required || field >= plan_.width || !is_free(field)) return std::nullopt;
    return guess(field, request);
  }

  void refuse_if_taken(std::uint32_t field, const ColumnRequest& request) const {
    const auto holder = std::ranges::find(plan_.columns, std::optional(field), &TableColumn::field);
    if (holder == plan_.columns.end()) return;
    fail("the column " + list({field}) + " cannot be both the " + holder->role + " and the " +
         request.role + "; choose a different column for each");
  }

  /// Refuses to guess `needed` columns of ids, of which `request` is one, from among more.
  void refuse_spare_ids(const ColumnRequest& request, std::size_t needed) const {
    if (plan_.headings.empty()) return;
    FieldNumbers fields = fields_where([&](std::uint32_t field) {
      const std::string& heading = plan_.headings[field];
      return is_free(field) && !heading.empty() && !names_moment(heading);
    });
    if (fields.size() <= needed) return;
    // Further numbers are amounts, unless the first column may be the row's own id.
    if (!names_id(plan_.headings[fields[0]]) && !counts_rows(rows_, fields[0])) {
      const std::uint32_t first_spare = fields[needed];
      std::erase_if(fields, [&](std::uint32_t field) {
        return field >= first_spare && is_numeric_field(rows_, field) &&
               !names_id(plan_.headings[field]);
      });
    }
    if (fields.size() > needed) fail_in_doubt(fields, request);
  }

  [[noreturn]] void fail_for_lack_of(const ColumnRequest& request) const {
    if (plan_.headings.empty()) {
      fail("no column is left for the " + request.role + " in a row such as " +
           excerpt(rows_[0].line->text) + "; separate fields with commas, tabs or spaces");
    }
    fail("none of the columns " + list(fields_where([](std::uint32_t) { return true; })) +
         " is the " + request.role + "; head it " + excerpt(request.names.at(0)));
  }

 private:
  /// The columns that fit a chosen heading best: as it is written, with its unit, or without.
  [[nodiscard]] FieldNumbers headed(const std::string& chosen) const {
    if (plan_.headings.empty()) return {};
    const auto heading = [&](std::uint32_t field) { return plan_.headings[field]; };
    FieldNumbers exact = fields_where([&](auto field) { return heading(field) == chosen; });
    if (!exact.empty() || heading_key(chosen).empty()) return exact;
    const auto is_alike = [&](std::uint32_t field) { return same_heading(heading(field), chosen); };
    const FieldNumbers with_unit = fields_where([&](std::uint32_t field) {
      return is_alike(field) && heading_unit(heading(field)) == heading_unit(chosen);
    });
    return with_unit.empty() ? fields_where(is_alike) : with_unit;
  }

  /// As with `--weight from`.
  void refuse_named_as_number(const ColumnRequest& request) const {
    for (const TableColumn& column : plan_.columns) {
      if (column.field && column.kind == CellKind::number &&
          match_heading(plan_.headings[*column.field], request.names, request.kind)) {
        refuse_if_taken(*column.field, request);
      }
    }
  }

  std::optional<std::uint32_t> by_numbers(const ColumnRequest& request, std::uint32_t position) {
    const FieldNumbers fields = fields_where([&](std::uint32_t field) {
      const std::string& heading = plan_.headings[field];
      return is_free(field) && !names_id(heading) && !names_moment(heading) &&
             is_numeric_field(rows_, field);
    });
    if (fields.empty()) return std::nullopt;
    if (request.strict) fail_in_doubt(fields, request);
    if (fields[0] == position) return guess(position, request);
    plan_.notices.push_back(plan_.source.name + ": no column is headed " +
                            excerpt(request.names.at(0)) + ", so the numbers in " + list(fields) +
                            " are not used");
    return std::nullopt;
  }

  std::uint32_t guess(std::uint32_t field, const ColumnRequest& request) {
    plan_.notices.push_back(plan_.source.name + ": taking the column " + list({field}) +
                            " as the " + request.role);
    return field;
  }

  [[nodiscard]] bool is_free(std::uint32_t field) const {
    return !std::ranges::contains(plan_.columns, std::optional(field), &TableColumn::field);
  }

  [[nodiscard]] FieldNumbers fields_where(auto wanted) const {
    return std::views::iota(0U, plan_.width) | std::views::filter(wanted) |
           std::ranges::to<FieldNumbers>();
  }

  [[nodiscard]] std::string list(const FieldNumbers& fields) const {
    constexpr std::size_t most_listed = 20;
    std::string text;
    for (const std::uint32_t field : fields | std::views::take(most_listed)) {
      if (!text.empty()) text += ", ";
      text += plan_.headings.empty() ? std::to_string(field + 1) : excerpt(plan_.headings[field]);
    }
    return fields.size() > most_listed ? text + ", ..." : text;
  }

  [[noreturn]] void fail_in_doubt(const FieldNumbers& fields, const ColumnRequest& request) const {
    const std::string cure = request.cure.empty()
                                 ? "head only the right one " + excerpt(request.names.at(0))
                                 : request.cure;
    fail((fields.size() == 1 ? "the column " : "each of the columns ") + list(fields) +
         " could be the " + request.role + "; " + cure);
  }

  [[noreturn]] void fail(const std::string& message) const {
    throw InputError(plan_.source.name + ": " + message);
  }

  TablePlan& plan_;
  SampleRows rows_;
};

}  // namespace

std::vector<ColumnRequest> with_choices(std::vector<ColumnRequest> requests,
                                        const TableOptions& options, const std::string& name) {
  for (const auto& [role, column] : options.columns) {
    const auto request = std::ranges::find_if(requests, [&](const ColumnRequest& each) {
      return each.role == role || (!each.names.empty() && each.names[0] == role) ||
             (role == "id" && each.kind == CellKind::id);
    });
    if (request == requests.end()) {
      throw InputError(name + ": a column is chosen for " + excerpt(role) +
                       ", which is not read from this table");
    }
    request->chosen = column;
  }
  return requests;
}

void assign_columns(TablePlan& plan, SampleRows rows, Requests requests) {
  ColumnAssigner assigner(plan, rows);
  for (const ColumnRequest& request : requests) {
    std::optional<std::uint32_t> field;
    if (!request.chosen.empty()) {
      field = assigner.by_choice(request);
      assigner.refuse_if_taken(*field, request);
    }
    plan.columns.push_back(
        {request.role, request.kind, field, request.cure, request.names, request.names_apart});
  }
  for (auto [request, column] : std::views::zip(requests, plan.columns)) {
    if (!column.field) column.field = assigner.by_name(request);
  }
  std::vector<const ColumnRequest*> unnamed_ids;
  for (auto [request, column] : std::views::zip(requests, plan.columns)) {
    if (request.kind == CellKind::id && request.required && request.positional && !column.field) {
      unnamed_ids.push_back(&request);
    }
  }
  if (!unnamed_ids.empty()) assigner.refuse_spare_ids(*unnamed_ids[0], unnamed_ids.size());
  const auto is_chosen = [&](std::uint32_t field) {
    return std::ranges::any_of(std::views::iota(0UZ, requests.size()), [&](std::size_t index) {
      return !requests[index].chosen.empty() && plan.columns[index].field == field;
    });
  };
  std::uint32_t position = 0;
  for (auto [request, column] : std::views::zip(requests, plan.columns)) {
    if (request.positional) {
      if (!column.field) column.field = assigner.by_position(request, position);
      if (request.required && !column.field && is_chosen(position)) {
        assigner.refuse_if_taken(position, request);
      }
      ++position;
    }
    if (request.required && !column.field) assigner.fail_for_lack_of(request);
  }
}

}  // namespace hibana
