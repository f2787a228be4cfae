#include "list_arguments.hpp"

#include "hibana/io/text_source.hpp"

namespace hibana::cli {

void add_title(RowWriter& rows, const OptionalTitles& titles, const Id& item) {
  if (!titles) return;
  const auto found = (*titles)->find(item.str());
  found == (*titles)->end() ? rows.empty() : rows.text(found->second);
}

std::vector<Argument> TitleArguments::after(std::vector<Argument> others, std::string help) {
  others.push_back(option("--titles", "FILE", path_, std::move(help)));
  others.push_back(option("--title-column", "COLUMN", column_, "By heading or position"));
  return others;
}

std::vector<Argument> TitleArguments::for_report(std::vector<Argument> others) {
  return after(std::move(others), "A table of item and title, for the lists of --report");
}

void TitleArguments::check_for_report(const Invocation& invocation) const {
  if (!path_) return;
  if (!invocation.has_report()) throw InputError("--titles goes only with --report here");
  (void)plan_input(*path_);
}

OptionalTitles TitleArguments::read(Invocation& invocation, const ml::Model& model) const {
  if (!path_) return std::nullopt;
  std::vector<std::string> notices;
  ml::Titles titles =
      ml::read_titles(model, *path_, notices, column_, invocation.reading("titles"));
  for (std::string& notice : notices) invocation.notice(std::move(notice));
  return invocation.context().broadcast(std::move(titles));
}

std::vector<Argument> ListArguments::with(std::vector<Argument> own) {
  own.insert(own.begin(), {positional("MODEL", folder_, "A folder that `train` made"),
                           option("-n,--count", "N", count_, "The length of each list (10)")});
  return own;
}

std::vector<Argument> ListArguments::with_item_flags(std::vector<Argument> own) {
  own.insert(own.end(), {option("--allow", "FILE", allow_, "List only these items, one a line"),
                         option("--deny", "FILE", deny_, "Never list these items")});
  return with(titles_.after(std::move(own), "A table of item and title, to add the titles"));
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

const RowFormat& ListArguments::table(Invocation& invocation, std::vector<Heading> columns,
                                      const std::vector<Heading>& of_titles) const {
  if (titles_.given()) columns.append_range(of_titles);
  return invocation.table(std::move(columns));
}

}  // namespace hibana::cli
