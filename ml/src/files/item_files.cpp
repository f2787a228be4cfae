#include "hibana/ml/item_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "hibana/errors.hpp"
#include "hibana/io/id_list.hpp"
#include "hibana/io/table_rows.hpp"
#include "ratings/table.hpp"

namespace hibana::ml {
namespace {

/// The item as the model spells it.
std::optional<std::string> known_item(const Model& model, std::string_view id) {
  return model.find_item(IdView(id)).transform([&](auto row) { return model.item(row).str(); });
}

bool knows(const Model& model, std::string_view id) { return known_item(model, id).has_value(); }

ColumnRequest item_column(bool required) {
  ColumnRequest request{.role = "item",
                        .names = {std::from_range, detail::item_names},
                        .required = required,
                        .cure = "choose the column with --id-column"};
  request.names.emplace_back("id");
  return request;
}

bool has_items_in(const Model& model, TablePlan plan, std::uint32_t field) {
  plan.columns[0].field = field;  // Of Parquet, only the plan's columns are read.
  bool found = false;
  read_loose_rows(plan, [&](const LooseRow& row) {
    found = field < row.fields.size() && knows(model, row.fields[field]);
    return !found && row.line < 1000;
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
  const KnowsId is_item = [&](std::string_view id) { return knows(model, id); };
  TablePlan plan = plan_list(path, {item_column(true)}, options, is_item);
  if (options.columns.empty()) choose_item_column(model, plan);
  std::vector<Id> items;
  bool passed_over = false;
  std::uint64_t unknown = 0;
  std::string first_unknown;
  read_list(plan, is_item, [&](const ListedId& listed) {
    passed_over |= listed.crowded;
    if (listed.known) {
      items.emplace_back(known_item(model, listed.id).value());
    } else if (unknown++ == 0) {
      first_unknown =
          fmt::format("{}:{}: ignoring {}", listed.file.name, listed.line, excerpt(listed.id));
    }
  });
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
  if (options.columns.empty()) choose_item_column(model, plan);
  notices.append_range(plan.notices);
  const std::size_t item = *plan.columns[0].field;
  const std::size_t title = *plan.columns[1].field;
  const bool runs_on = title + 1 == plan.width ||
                       (plan.dialect.separator == Separator::spaces && plan.headings.empty());

  Titles titles;
  const auto add = [&](const LooseRow& row) {
    if (row.fields.size() <= std::max(item, title)) return true;
    if (auto id = known_item(model, row.fields[item])) {
      titles.try_emplace(std::move(*id), as_utf8(std::string(row.fields[title])));
    }
    return true;
  };
  read_loose_rows(plan, add, runs_on ? title + 1 : 0);
  if (titles.size() < model.summary().items) {
    notices.push_back(fmt::format("{}: has titles for {} of the model's {} items", path,
                                  titles.size(), model.summary().items));
  }
  return titles;
}

}  // namespace hibana::ml
