// Gives each requested column a field: by the user's choice, then by name, then by position.

#include <algorithm>
#include <array>
#include <ranges>

#include "hibana/errors.hpp"
#include "hibana/ids/id.hpp"
#include "io/table/header.hpp"

namespace hibana {
namespace {

using namespace std::string_view_literals;
using Fields = std::vector<std::uint32_t>;

/// Headings of numbers that measure nothing.
constexpr std::array counters = {""sv,   "unnamed0"sv, "id"sv,   "index"sv,     "row"sv,
                                 "no"sv, "number"sv,   "year"sv, "timestamp"sv, "date"sv};

class ColumnAssigner {
 public:
  ColumnAssigner(TablePlan& plan, SampleRows rows) : plan_(plan), rows_(rows) {}

  [[nodiscard]] std::uint32_t by_choice(const ColumnRequest& request) const {
    const auto& headings = plan_.headings;
    auto found = std::ranges::find(headings, request.chosen);
    if (found == headings.end()) {
      found = std::ranges::find(headings, heading_key(request.chosen), heading_key);
    }
    if (found != headings.end()) return static_cast<std::uint32_t>(found - headings.begin());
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
      return match_heading(plan_.headings[field], request);
    };
    Fields fields =
        fields_where([&](std::uint32_t field) { return is_free(field) && match(field); });
    if (fields.empty()) return std::nullopt;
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

  [[noreturn]] void fail_for_lack_of(const ColumnRequest& request) const {
    if (plan_.headings.empty()) {
      fail("no column is left for the " + request.role + " in a row such as " +
           excerpt(rows_[0].line->text) + "; separate fields with commas, tabs or spaces");
    }
    fail("none of the columns " + list(fields_where([](std::uint32_t) { return true; })) +
         " is the " + request.role + "; head it " + excerpt(request.names.at(0)));
  }

 private:
  std::optional<std::uint32_t> by_numbers(const ColumnRequest& request, std::uint32_t position) {
    const Fields fields = fields_where([&](std::uint32_t field) {
      const std::string& heading = plan_.headings[field];
      const bool is_id = heading.ends_with("_id") || heading.ends_with(" id") ||
                         heading.ends_with("Id") || heading.ends_with("ID");
      return is_free(field) && !is_id && !std::ranges::contains(counters, heading_key(heading)) &&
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

  [[nodiscard]] Fields fields_where(auto wanted) const {
    return std::views::iota(0U, plan_.width) | std::views::filter(wanted) |
           std::ranges::to<Fields>();
  }

  [[nodiscard]] std::string list(const Fields& fields) const {
    constexpr std::size_t most_listed = 20;
    std::string text;
    for (const std::uint32_t field : fields | std::views::take(most_listed)) {
      if (!text.empty()) text += ", ";
      text += plan_.headings.empty() ? std::to_string(field + 1) : excerpt(plan_.headings[field]);
    }
    return fields.size() > most_listed ? text + ", ..." : text;
  }

  [[noreturn]] void fail_in_doubt(const Fields& fields, const ColumnRequest& request) const {
    const std::string cure = request.cure.empty() ? "rename one of them" : request.cure;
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

void assign_columns(TablePlan& plan, SampleRows rows, Requests requests) {
  ColumnAssigner assigner(plan, rows);
  for (const ColumnRequest& request : requests) {
    plan.columns.push_back({request.role, request.kind, std::nullopt, request.cure});
    if (!request.chosen.empty()) plan.columns.back().field = assigner.by_choice(request);
  }
  for (auto [request, column] : std::views::zip(requests, plan.columns)) {
    if (!column.field) column.field = assigner.by_name(request);
  }
  std::uint32_t position = 0;
  for (auto [request, column] : std::views::zip(requests, plan.columns)) {
    if (request.positional) {
      if (!column.field) column.field = assigner.by_position(request, position);
      ++position;
    }
    if (request.required && !column.field) assigner.fail_for_lack_of(request);
  }
}

}  // namespace hibana
