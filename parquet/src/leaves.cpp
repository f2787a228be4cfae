// Says what a column holds, from the schema's types and nesting.

#include <parquet/schema.h>

#include <ranges>

#include "reader.hpp"

namespace hibana::detail {
namespace {

using parquet::schema::Node;

void describe_values(const parquet::ColumnDescriptor& column, Leaf& leaf) {
  using enum parquet::Type::type;
  const parquet::LogicalType& logical = *column.logical_type();
  const parquet::Type::type physical = column.physical_type();
  if (logical.is_decimal()) {
    leaf.scale = static_cast<const parquet::DecimalLogicalType&>(logical).scale();
    if (leaf.scale <= 76) leaf.stored = Stored::decimal;
  } else if (logical.is_timestamp()) {
    leaf.stored = Stored::timestamp;
    leaf.scale = 3 * static_cast<const parquet::TimestampLogicalType&>(logical).time_unit();
  } else if (physical == INT96) {
    leaf.stored = Stored::timestamp;
    leaf.scale = 6;  // Nanoseconds would overflow at Spark's usual last date, in the year 9999.
  } else if (logical.is_date()) {
    leaf.stored = Stored::date;
  } else if (logical.is_UUID()) {
    leaf.stored = Stored::uuid;
  } else if (logical.is_float16() || physical == FLOAT) {
    leaf.stored = Stored::float32;
  } else if (logical.is_int()) {
    const bool is_signed = static_cast<const parquet::IntLogicalType&>(logical).is_signed();
    leaf.stored = is_signed ? Stored::integer : Stored::natural;
  } else if (logical.is_string() || logical.is_enum() || logical.is_JSON()) {
    leaf.stored = Stored::text;
  } else if (logical.is_none() || logical.is_null()) {
    leaf.stored = physical == BOOLEAN                      ? Stored::boolean
                  : physical == DOUBLE                     ? Stored::float64
                  : physical == INT32 || physical == INT64 ? Stored::integer
                                                           : Stored::text;
  }
}

}  // namespace

Leaf describe(const parquet::ColumnDescriptor& column) {
  Leaf leaf;
  describe_values(column, leaf);
  std::vector<const Node*> path;
  for (const Node* node = column.schema_node().get(); node->parent() != nullptr;
       node = node->parent()) {
    path.push_back(node);
  }
  bool named = false;  // The nodes inside a list or a map are only its scaffolding.
  for (const Node* node : path | std::views::reverse) {
    if (!named) leaf.name += (node == path.back() ? "" : ".") + node->name();
    if (!node->is_required()) ++leaf.defined;
    if (node->is_repeated()) leaf.lists.push_back(leaf.defined);
    named |= node->is_repeated() || node->logical_type()->is_nested();
    const bool branches =
        node->is_group() && static_cast<const parquet::schema::GroupNode*>(node)->field_count() > 1;
    if (named && branches) leaf.stored = Stored::other;
  }
  return leaf;
}

}  // namespace hibana::detail
