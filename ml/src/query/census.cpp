#include "query/census.hpp"

#include "hibana/io/table_reader.hpp"
#include "model/stored_model.hpp"
#include "ratings/table.hpp"

namespace hibana::ml::detail {
namespace {

std::vector<Census> count_part(int part, int parts, const TablePlan& plan, const Model& model) {
  IdEncoder ids;
  Census census;
  read_table(plan, part, parts, {.encoders = {&ids, &ids}}, [&](const TableBatch& batch) {
    census.rows += batch.rows;
    for (const std::uint32_t item : batch.columns[item_column].ids) {
      if (!model.stored().items.find_of_many(ids.decode(item))) ++census.with_unknown_items;
    }
  });
  return {census};
}

}  // namespace

Census take_census(Context& context, const Model& model, const TablePlan& plan) {
  const int parts = table_rows(context, plan).partitions();
  Census all;
  for (const Census& part : context.generate(parts, fn<count_part>, parts, plan, model).collect()) {
    all.rows += part.rows;
    all.with_unknown_items += part.with_unknown_items;
  }
  return all;
}

}  // namespace hibana::ml::detail
