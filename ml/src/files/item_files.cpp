#include "hibana/ml/item_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "files/fields.hpp"
#include "hibana/errors.hpp"
#include "ratings/table.hpp"

namespace hibana::ml {
namespace {

bool knows(const Model& model, std::string_view id) {
  return model.find_item(IdView(id)).has_value();
}

ColumnRequest item_column(bool required) {
  ColumnRequest request{
      .role = "item", .names = {std::from_range, detail::item_names}, .required = required};
  request.names.emplace_back("id");
  return request;
}

std::optional<std::string> item_in_field(const Model& model, std::string_view line,
                                         Separator separator, std::size_t field, std::size_t most) {
  auto fields = detail::take_fields(line, separator, most);
  if (field >= fields.size() || !knows(model, fields[field])) return std::nullopt;
  return std::move(fields[field]);
}

bool has_items_in(const Model& model, const TablePlan& plan, std::size_t field) {
  bool found = false;
  read_head(plan.source, 0, [&](const NumberedLine& line) {
    found = item_in_field(model, line.text, plan.dialect.separator, field, 0).has_value();
    return !found && line.number < 1000;
  });
  return found;
}

/// A column `id` beside one such as `product` may hold the items, or only number the rows.
void choose_item_column(const Model& model, TablePlan& plan) {
  const auto is_id = [](const std::string& heading) { return boost::iequals(heading, "id"); };
  const auto id = static_cast<std::uint32_t>(std::ranges::find_if(plan.headings, is_id) -
                                             plan.headings.begin());
  auto& field = plan.columns[0].field;
  if (id == plan.headings.size() || !field || field == id) return;
  if (boost::istarts_with(plan.label(*field), "item") || !has_items_in(model, plan, id)) return;
  if (has_items_in(model, plan, *field)) {
    throw InputError(fmt::format(R"({}: both {} and {} hold items; head the right one "item")",
                                 plan.source.name, excerpt(plan.label(id)),
                                 excerpt(plan.label(*field))));
  }
  field = id;
}

/// Empty for a list that has no heading for its items.
std::optional<TablePlan> plan_headed_list(const Model& model, const TextSource& source) {
  try {
    TablePlan plan = plan_table(source, {item_column(true)});
    const std::string heading = plan.label(*plan.columns[0].field);
    if (!plan.names_columns || knows(model, heading)) return std::nullopt;
    if (heading.starts_with(',')) {  // After the index that pandas writes, which has no heading.
      plan.dialect.separator = Separator::comma;
      plan.columns[0].field = 1;
      plan.width = 2;
    }
    return plan;
  } catch (const InputError&) {
    return std::nullopt;  // A list need not be a table: it may be empty, for one.
  }
}

/// The whole line if that is an item, since an id may hold a separator, and else its first field.
/// Sets `passed_over` if every other field is an item too.
std::optional<std::string> item_of_line(const Model& model, std::string_view line,
                                        bool& passed_over) {
  using enum Separator;
  if (auto whole = item_in_field(model, line, comma, 0, 1)) return whole;
  for (const Separator separator : {tab, double_colon, bar, comma, semicolon}) {
    std::string_view rest = line;
    auto fields = detail::take_fields(rest, separator);
    if (fields.empty() || !knows(model, fields[0])) continue;
    passed_over |= fields.size() > 1 && std::ranges::all_of(fields, [&](const std::string& field) {
                     return knows(model, field);
                   });
    return std::move(fields[0]);
  }
  return std::nullopt;
}

std::string as_utf8(const std::string& text) {
  using boost::locale::conv::utf_to_utf;
  if (utf_to_utf<char>(text) == text) return text;  // It skips what is not UTF-8.
  std::u32string latin1;
  for (const unsigned char byte : text) latin1 += byte;
  return utf_to_utf<char>(latin1);
}

TablePlan plan_titles(const std::string& path, const std::string& column,
                      const TableOptions& options) {
  // An id under another heading is taken from the first column.
  TablePlan plan = plan_table(path,
                              {item_column(false),
                               {.role = "title",
                                .kind = CellKind::text,
                                .names = {"title", "name", "movietitle", "itemname", "productname"},
                                .chosen = column,
                                .cure = "choose the column with --title-column"}},
                              options);
  // pandas writes its index first, with no heading.
  const bool indexed = !plan.headings.empty() && plan.headings[0].empty();
  if (!plan.has(0)) plan.columns[0].field = indexed ? 1 : 0;
  return plan;
}

}  // namespace

std::vector<Id> read_items(const Model& model, const std::string& path,
                           std::vector<std::string>& notices, const TableOptions& options) {
  TextSource source = plan_text(path, options.encoding);
  auto table = plan_headed_list(model, source);
  if (table) {
    choose_item_column(model, *table);
    source = table->source;
  }
  bool passed_over = false;
  const auto item_of = [&](std::string_view line) {
    if (!table || table->width == 1) return item_of_line(model, line, passed_over);
    return item_in_field(model, line, table->dialect.separator, *table->columns[0].field, 0);
  };
  std::vector<Id> items;
  std::uint64_t unknown = 0;
  std::string first_unknown;
  for (std::size_t file = 0; file < source.files.size(); ++file) {
    read_head(source, file, [&](const NumberedLine& line) {
      if (auto item = item_of(line.text)) {
        items.emplace_back(std::move(*item));
      } else if (line.text.find_first_not_of(" \t") != std::string_view::npos &&
                 !detail::is_remark(line.text) && unknown++ == 0) {
        first_unknown = fmt::format("{}:{}: ignoring {}", source.files[file].name, line.number,
                                    excerpt(line.text));
      }
      return true;
    });
  }
  if (unknown > 0) {
    notices.push_back(first_unknown + ", which is no item of the model" +
                      (unknown > 1 ? fmt::format(", and {} more", unknown - 1) : ""));
  }
  if (passed_over) {
    notices.push_back(path + ": only the first item of a line is read; give each its own line");
  }
  return items;
}

Titles read_titles(const Model& model, const std::string& path, std::vector<std::string>& notices,
                   const std::string& column, const TableOptions& options) {
  TablePlan plan = plan_titles(path, column, options);
  choose_item_column(model, plan);
  notices.append_range(plan.notices);
  const std::size_t item = *plan.columns[0].field;
  const std::size_t title = *plan.columns[1].field;
  const bool runs_on = title + 1 == plan.width ||
                       (plan.dialect.separator == Separator::spaces && plan.headings.empty());

  std::string text;
  read_lines(plan.source, 0, 1, [&](std::string_view line) { (text += line) += '\n'; });
  Titles titles;
  for (std::string_view rest = text; !rest.empty();) {
    const auto fields = detail::take_fields(rest, plan.dialect.separator, runs_on ? title + 1 : 0);
    if (fields.size() > std::max(item, title) && knows(model, fields[item])) {
      titles.try_emplace(fields[item], as_utf8(fields[title]));
    }
  }
  if (titles.size() < model.summary().items) {
    notices.push_back(fmt::format("{}: has titles for {} of the model's {} items", path,
                                  titles.size(), model.summary().items));
  }
  return titles;
}

}  // namespace hibana::ml
