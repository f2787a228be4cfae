#include <optional>
#include <string>

#include "commands.hpp"
#include "commands/network_arguments.hpp"
#include "hibana/graph/network/survey.hpp"
#include "hibana/ml/ratings.hpp"

namespace hibana::cli {
namespace {

void write_format(RowWriter& rows, const std::string& format, const TablePlan& layout) {
  rows.text("format").text(format);
  rows.text("separator").text(name_of(layout.dialect.separator));
  if (const std::size_t files = layout.source.files.size(); files > 1)
    rows.text("files").integer(files);
}

void write_columns(RowWriter& rows, const TablePlan& layout) {
  for (const TableColumn& column : layout.columns) {
    if (column.field) rows.text(column.role + " column").text(layout.label(*column.field));
  }
}

void write_oddity(RowWriter& rows, std::string_view name, std::uint64_t count) {
  if (count > 0) rows.text(name).integer(count);
}

void write_links(RowWriter& rows, const graph::LinkSurvey& links) {
  if (links.format == "table") write_columns(rows, links.layout);
  rows.text("vertices").integer(links.vertices).text("links").integer(links.links);
  const bool directed = links.direction == graph::Direction::directed;
  rows.text("direction").text(!links.direction ? "unclear" : directed ? "directed" : "undirected");
  rows.text("links with a reverse").integer(links.with_reverse);
  write_oddity(rows, "parallel links", links.parallel);
  write_oddity(rows, "loops", links.loops);
  if (!links.costs) return;
  rows.text("lowest cost").decimal(links.costs->lowest);
  rows.text("highest cost").decimal(links.costs->highest);
  write_oddity(rows, "zero costs", links.costs->zero);
  write_oddity(rows, "negative costs", links.costs->negative);
}

void write_ratings(RowWriter& rows, const TablePlan& layout, const ml::RatingSummary& ratings) {
  write_columns(rows, layout);
  rows.text("users").integer(ratings.users).text("items").integer(ratings.items);
  rows.text("ratings").integer(ratings.ratings + ratings.repeats);
  write_oddity(rows, "repeated pairs", ratings.repeats);
  rows.text("values").text(ratings.values == ml::Values::ratings ? "ratings" : "counts");
  rows.text("lowest value").real(static_cast<float>(ratings.lowest));
  rows.text("highest value").real(static_cast<float>(ratings.highest));
}

/// What `read` gives, or nothing if the file cannot be read that way.
template <class Read>
auto if_readable(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

class Info : public Command {
 public:
  Description describe() override {
    std::vector arguments = {positional("FILE", path_, "Links or ratings"), network_.weight_flag()};
    arguments.append_range(network_.direction_flags());
    return {.name = "info",
            .summary = "Show how a file is read, its counts and its oddities",
            .example = "hibana info links.csv",
            .arguments = std::move(arguments)};
  }

  void run(Invocation& invocation) override {
    Context& context = invocation.context();
    RowWriter rows(invocation.table({"property", "value"}));
    const auto as_ratings = if_readable([&] { return ml::plan_ratings(path_); });
    const auto summarise_ratings = [&] { return ml::Ratings::load(context, path_).summary(); };
    if (as_ratings && as_ratings->names_columns) {
      write_format(rows, "table", *as_ratings);
      write_ratings(rows, *as_ratings, summarise_ratings());
      return invocation.write(rows);
    }

    const graph::LinkSurvey links = graph::survey_links(context, path_, network_.options());
    for (const std::string& notice : links.layout.notices) invocation.notice(notice);
    write_format(rows, links.format, links.layout);
    write_links(rows, links);
    // With no header to say what it holds, a table could be either.
    if (as_ratings && links.format == "table" && !links.layout.names_columns) {
      if (const auto ratings = if_readable(summarise_ratings))
        write_ratings(rows, *as_ratings, *ratings);
    }
    invocation.write(rows);
  }

 private:
  std::string path_;
  NetworkArguments network_;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace hibana::cli
