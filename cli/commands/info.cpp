#include <optional>
#include <string>

#include "commands.hpp"
#include "commands/network_arguments.hpp"
#include "commands/rating_flags.hpp"
#include "hibana/graph/network/survey.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/ml/model.hpp"
#include "hibana/ml/ratings.hpp"

namespace hibana::cli {
namespace {

void write_format(RowWriter& rows, const std::string& format, const TablePlan& layout) {
  const bool parquet = layout.source.is_parquet();
  rows.text("format").text(parquet ? "Parquet" : format);
  if (!parquet) rows.text("separator").text(name_of(layout.dialect.separator));
  if (layout.dialect.decimal == DecimalMark::comma) rows.text("decimal mark").text("comma");
  if (const std::string& encoding = layout.source.files.at(0).encoding; !encoding.empty())
    rows.text("encoding").text(encoding);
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

void write_shape(RowWriter& rows, const graph::ShapeSurvey& shape) {
  if (shape.labelled) rows.text("vertices named by").text(shape.named_by_label ? "label" : "id");
  write_oddity(rows, "isolated vertices", shape.isolated);
  write_oddity(rows, "zones", shape.zones);
  write_oddity(rows, "risk groups", shape.groups);
  rows.text("bridges").integer(shape.bridges.size());
  rows.text("cut vertices").integer(shape.cut_vertices.size());
}

void list_weak_points(RowWriter& rows, const graph::ShapeSurvey& shape) {
  for (const std::string& link : shape.bridges) rows.text("bridge").text(link);
  for (const std::string& vertex : shape.cut_vertices) rows.text("cut vertex").text(vertex);
}

void write_links(RowWriter& rows, const graph::LinkSurvey& links) {
  if (links.format == "table") write_columns(rows, links.layout);
  if (!links.has_layout && links.costs) rows.text("cost column").text(links.cost_name);
  rows.text("vertices").integer(links.vertices).text("links").integer(links.links);
  const bool directed = links.direction == graph::Direction::directed;
  rows.text("direction").text(!links.direction ? "unclear" : directed ? "directed" : "undirected");
  rows.text("links with a reverse").integer(links.with_reverse);
  write_oddity(rows, "parallel links", links.parallel);
  write_oddity(rows, "loops", links.loops);
  if (links.shape) write_shape(rows, *links.shape);
  if (!links.costs) return;
  rows.text("lowest cost").decimal(links.costs->lowest);
  rows.text("highest cost").decimal(links.costs->highest);
  write_oddity(rows, "zero costs", links.costs->zero);
  write_oddity(rows, "negative costs", links.costs->negative);
}

void write_ratings(RowWriter& rows, const ml::RatingSummary& ratings) {
  rows.text("users").integer(ratings.users).text("items").integer(ratings.items);
  rows.text("ratings").integer(ratings.ratings + ratings.repeats);
  write_oddity(rows, "repeated pairs", ratings.repeats);
  rows.text("values").text(ratings.values == ml::Values::ratings ? "ratings" : "counts");
  rows.text("lowest value").real(static_cast<float>(ratings.lowest));
  rows.text("highest value").real(static_cast<float>(ratings.highest));
}

void write_model(RowWriter& rows, const ml::Model& model) {
  rows.text("format").text("model");
  write_ratings(rows, model.summary());
  for (const auto& [name, method] : {std::pair{"implicit", ml::Method::implicit_als},
                                     std::pair{"explicit", ml::Method::explicit_als}}) {
    const auto fit = model.fit(method);
    if (!fit) continue;
    rows.text(std::string(name) + " rank").integer(fit->rank);
    rows.text(std::string(name) + " iterations").integer(fit->iterations);
  }
}

/// The layout of a table of ratings, whatever its values are like, if the file could be one.
std::optional<TablePlan> plan_pairs(const std::string& path, ml::RatingColumns columns) {
  columns.value = "none";
  try {
    return ml::plan_ratings(path, columns);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

class Info : public Command {
 public:
  Description describe() override {
    std::vector arguments = {
        positional("FILE", path_, "A network, a table of ratings or a model"),
        network_.weight_flag(),
        flag("--list", list_, "Add a row for each bridge and each cut vertex")};
    arguments.append_range(network_.direction_flags());
    return {.name = "info",
            .summary = "Show how a file is read, its counts and its oddities",
            .example = "hibana info links.csv",
            .arguments = with_rating_columns(columns_, std::move(arguments))};
  }

  void run(Invocation& invocation) override {
    Context& context = invocation.context();
    RowWriter rows(invocation.table({"property", "value"}));
    if (is_folder(path_) && is_file(join_path(settled_folder(path_), "model.json"))) {
      write_model(rows, ml::Model::open(path_));
      return invocation.write(rows);
    }
    columns_.table = invocation.reading();
    const auto plan_ratings = [&] { return ml::plan_ratings(path_, columns_); };
    const auto add_ratings = [&](const TablePlan& layout) {
      write_columns(rows, layout);
      write_ratings(rows, ml::Ratings::load(context, path_, {.columns = columns_}).summary());
    };
    const bool chosen = !(columns_.user + columns_.item + columns_.value).empty();
    const auto pairs = plan_pairs(path_, columns_);
    if (chosen || (pairs && pairs->names_columns)) {
      const TablePlan layout = plan_ratings();
      write_format(rows, "table", layout);
      add_ratings(layout);
      return invocation.write(rows);
    }

    const graph::LinkSurvey links =
        graph::survey_links(context, path_, network_.options(invocation));
    for (const std::string& notice : links.layout.notices) invocation.notice(notice);
    if (links.has_layout) {
      write_format(rows, links.format, links.layout);
    } else {
      rows.text("format").text(links.format);
    }
    write_links(rows, links);
    // With no header to say what it holds, a table could be either.
    if (pairs && links.format == "table" && !links.layout.names_columns &&
        columns_.table.rejects.empty()) {
      try {
        add_ratings(plan_ratings());
      } catch (const InputError& error) {
        if (links.layout.headings.empty())
          invocation.notice(std::string("not read as ratings: ") + error.what());
      }
    }
    if (list_ && links.shape) list_weak_points(rows, *links.shape);
    invocation.write(rows);
  }

 private:
  std::string path_;
  bool list_ = false;
  NetworkArguments network_;
  ml::RatingColumns columns_;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace hibana::cli
