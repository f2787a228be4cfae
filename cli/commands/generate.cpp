#include <cstdint>
#include <string>
#include <vector>

#include "commands.hpp"
#include "hibana/datasets/generators.hpp"
#include "invocation.hpp"

namespace hibana::cli {
namespace {

enum class Kind : std::uint8_t { road, social, backbone, ratings, text };

struct Spelling {
  bool string_ids = false;
  bool decimal_costs = false;
};

void write_id(RowWriter& rows, char letter, std::uint32_t id, const Spelling& spelling) {
  if (spelling.string_ids) {
    rows.text(letter + std::to_string(id));
  } else {
    rows.id(IdView::of_number(id));
  }
}

void write_row(RowWriter& rows, const datasets::Link& link, const Spelling& spelling) {
  write_id(rows, 'v', link.from, spelling);
  write_id(rows, 'v', link.to, spelling);
  rows.decimal({.mantissa = link.cost, .scale = spelling.decimal_costs ? 2 : 0});
}

void write_row(RowWriter& rows, const datasets::Rating& rating, const Spelling& spelling) {
  write_id(rows, 'u', rating.user, spelling);
  write_id(rows, 'i', rating.item, spelling);
  rows.real(rating.value);
}

void write_row(RowWriter& rows, const std::string& line, const Spelling& /*spelling*/) {
  rows.text(line);
}

template <class Row>
std::vector<Piece> format_rows(const std::vector<Row>& partition, const RowFormat& format,
                               const Spelling& spelling) {
  RowWriter rows(format);
  for (const Row& row : partition) write_row(rows, row, spelling);
  return rows.take();
}

class Generate : public Command {
 public:
  Description describe() override {
    return {
        .name = "generate",
        .summary = "Make a seeded input of any size",
        .example = "hibana generate road --size 1000000 --output roads.csv",
        .arguments = {required(choice("KIND", kind_,
                                      {{"road", Kind::road},
                                       {"social", Kind::social},
                                       {"backbone", Kind::backbone},
                                       {"ratings", Kind::ratings},
                                       {"text", Kind::text}},
                                      "What to make")),
                      option("--size", "N", options_.size,
                             "Vertices, ratings, or bytes of text (10000)"),
                      option("--seed", "N", options_.seed, "The same seed gives the same rows (1)"),
                      flag("--shuffle-ids", options_.shuffle_ids,
                           "Number vertices or users at random"),
                      flag("--string-ids", spelling_.string_ids, "Write ids as v7, u7 and i7"),
                      flag("--decimal-costs", spelling_.decimal_costs, "Divide costs by 100")},
        .plain_output = true};
  }

  void run(Invocation& invocation) override {
    Context& ctx = invocation.context();
    const auto write = [&]<class Row>(const Dataset<Row>& rows, const RowFormat& format) {
      invocation.write(rows.map_partitions(fn<format_rows<Row>>, format, spelling_));
    };
    const auto links = [&] { return invocation.table({"from", "to", numbers("cost")}); };
    switch (kind_) {
      case Kind::road:
        return write(datasets::road(ctx, options_), links());
      case Kind::social:
        return write(datasets::social(ctx, options_), links());
      case Kind::backbone:
        return write(datasets::backbone(ctx, options_), links());
      case Kind::ratings:
        return write(datasets::ratings(ctx, options_),
                     invocation.table({"user", "item", numbers("rating")}));
      case Kind::text:
        return write(datasets::text(ctx, options_), invocation.lines());
    }
  }

 private:
  Kind kind_ = Kind::road;
  datasets::Options options_{.size = 10'000};
  Spelling spelling_;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<Generate>(); }

}  // namespace hibana::cli
