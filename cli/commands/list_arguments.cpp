#include "list_arguments.hpp"

namespace hibana::cli {

void add_title(RowWriter& rows, const OptionalTitles& titles, const Id& item) {
  if (!titles) return;
  const auto found = (*titles)->find(item.str());
  found == (*titles)->end() ? rows.empty() : rows.text(found->second);
}

std::vector<Argument> ListArguments::with(std::vector<Argument> own) {
  own.insert(own.begin(), {positional("MODEL", folder_, "A folder that `train` made"),
                           option("-n,--count", "N", count_, "The length of each list (10)")});
  return own;
}

std::vector<Argument> ListArguments::with_item_flags(std::vector<Argument> own) {
  own.insert(own.end(),
             {option("--allow", "FILE", allow_, "List only these items, one a line"),
              option("--deny", "FILE", deny_, "Never list these items"),
              option("--titles", "FILE", titles_, "A table of item and title, to add the titles"),
              option("--title-column", "COLUMN", title_column_, "By heading or position")});
  return with(std::move(own));
}

ml::Model ListArguments::open() const {
  if (count_ == 0) throw InputError("-n is 0; a list needs at least one entry");
  return ml::Model::open(folder_);
}

ml::ItemFilter ListArguments::filter(Invocation& invocation, const ml::Model& model) const {
  std::vector<std::string> notices;
  ml::ItemFilter filter;
  if (allow_) filter.allow = ml::read_items(model, *allow_, notices, invocation.reading("allow"));
  if (deny_) filter.deny = ml::read_items(model, *deny_, notices, invocation.reading("deny"));
  for (std::string& notice : notices) invocation.notice(std::move(notice));
  return filter;
}

OptionalTitles ListArguments::titles(Invocation& invocation, const ml::Model& model) const {
  if (!titles_) return std::nullopt;
  std::vector<std::string> notices;
  ml::Titles titles =
      ml::read_titles(model, *titles_, notices, title_column_, invocation.reading("titles"));
  for (std::string& notice : notices) invocation.notice(std::move(notice));
  return invocation.context().broadcast(std::move(titles));
}

const RowFormat& ListArguments::table(Invocation& invocation, std::vector<Heading> columns,
                                      const std::vector<Heading>& of_titles) const {
  if (titles_) columns.append_range(of_titles);
  return invocation.table(std::move(columns));
}

}  // namespace hibana::cli
