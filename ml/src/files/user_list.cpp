#include <fmt/format.h>

#include <optional>
#include <set>
#include <unordered_set>

#include "hibana/errors.hpp"
#include "hibana/io/id_list.hpp"
#include "hibana/io/spellings.hpp"
#include "hibana/ml/item_files.hpp"
#include "ratings/table.hpp"

namespace hibana::ml {
namespace {

/// The users of a list, and what its lines show of its layout.
struct ListedUsers {
  std::vector<Id> users;
  /// What parts the lines of known users. Nothing stands for an id that holds a separator.
  std::set<std::optional<Separator>> layouts;
  /// The place and text of the first line that may be one id or several fields.
  std::string doubt;
};

ListedUsers listed_users(const TablePlan& plan, const KnowsId& is_user) {
  ListedUsers list;
  read_list(plan, is_user, [&](const ListedId& row) {
    if (row.crowded) {
      throw InputError(fmt::format("{}:{}: several users share this line; give each its own",
                                   row.file.name, row.line));
    }
    list.users.emplace_back(row.id);
    if (!row.separator) return;
    if (row.known) {
      list.layouts.insert(row.whole ? std::nullopt : row.separator);
    } else if (list.doubt.empty()) {
      list.doubt = fmt::format("{}:{}: {}", row.file.name, row.line, excerpt(row.id));
    }
  });
  return list;
}

}  // namespace

std::vector<Id> read_users(const Model& model, const std::string& path, const TableOptions& options,
                           const std::vector<Id>& newcomers) {
  std::unordered_set<std::string> others;
  for (const Id& user : newcomers) {
    others.insert(user.str());
    others.insert_range(other_spellings(user.str()));
  }
  const KnowsId is_user = [&](std::string_view id) {
    return model.find_user(IdView(id)).has_value() || others.contains(std::string(id));
  };
  const ColumnRequest named{.role = "user",
                            .names = {std::from_range, detail::user_names},
                            .cure = "choose the column with --id-column"};
  const ColumnRequest plain{.role = "user", .names = {"id"}, .cure = named.cure};
  const TablePlan plan = plan_list(path, {named, plain}, options, is_user);
  ListedUsers list = listed_users(plan, is_user);
  if (list.doubt.empty() || options.separator || !plan.headings.empty())
    return std::move(list.users);
  if (list.layouts.size() != 1) {
    throw InputError(list.doubt + " may be one user or several fields; name the separator, as in " +
                     "--separator users=comma, or put the id in quotes");
  }
  TableOptions settled = options;
  settled.separator = *list.layouts.begin();
  if (!settled.separator) return std::move(list.users);
  settled.header = false;
  return listed_users(plan_table(plan.source, {named}, settled), is_user).users;
}

}  // namespace hibana::ml
