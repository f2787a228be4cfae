#include "files/parquet_cells.hpp"

#include <fmt/format.h>

#include <cmath>

#include "files/row_reading.hpp"
#include "io/parquet/spelling.hpp"

namespace hibana::detail {

GroupCells::GroupCells(const OpenParquet& file, const RowGroup& group, const std::string& name)
    : file_(file.file()),
      name_(name),
      leaf_(file.leaf(file.find(name))),
      chunks_(file.read(group, file.find(name))) {}

inline bool GroupCells::has_slot() {
  if (slot_ < chunk_.slots) [[likely]]
    return true;
  chunk_ = chunks_->next();
  slot_ = value_ = 0;
  return chunk_.slots > 0;
}

inline int GroupCells::level() {
  if (!has_slot()) refuse_damaged(file_, "a column lacks some rows");
  return chunk_.definitions != nullptr ? chunk_.definitions[slot_] : 0;
}

inline bool GroupCells::is_null(int level) const {
  return level < (depth_ < leaf_.lists.size() ? leaf_.lists[depth_] - 1 : leaf_.defined);
}

inline bool GroupCells::takes(Stored stored) {
  if (leaf_.stored != stored || level() != leaf_.defined || depth_ != leaf_.lists.size()) {
    return false;
  }
  ++slot_;
  ++value_;
  return true;
}

void GroupCells::put_back() {
  --slot_;
  --value_;
}

CellReader GroupCells::as_text() {
  if (is_null(level())) {
    cell_ = {.kind = Cell::Kind::missing};
  } else if (depth_ < leaf_.lists.size()) {
    cell_ = {.kind = Cell::Kind::list};
  } else if (takes(leaf_.stored)) {
    cell_ = {.kind = Cell::Kind::text, .text = spell(leaf_, chunk_, value_ - 1, room_)};
  } else {
    refuse_damaged(file_, "a level is out of range");
  }
  return {{&cell_, 1}, {&name_, 1}};
}

bool GroupCells::take_missing(bool /*wants_text*/) {
  if (!is_null(level())) return false;
  ++slot_;
  return true;
}

std::string_view GroupCells::text() { return as_text().text(); }

std::int64_t GroupCells::integer(std::int64_t least, std::int64_t most) {
  if (takes(Stored::integer)) {
    const std::int64_t value = chunk_.integers[value_ - 1];
    if (value >= least && value <= most) return value;
    put_back();
  }
  return as_text().integer(least, most);
}

std::uint64_t GroupCells::natural(std::uint64_t most) {
  if (takes(Stored::natural) || takes(Stored::integer)) {
    const std::int64_t bits = chunk_.integers[value_ - 1];
    const auto value = static_cast<std::uint64_t>(bits);
    if (value <= most && (bits >= 0 || leaf_.stored == Stored::natural)) return value;
    put_back();
  }
  return as_text().natural(most);
}

void GroupCells::real(float& value) {
  if (takes(Stored::float32)) {
    value = chunk_.floats[value_ - 1];
    return;
  }
  if (takes(Stored::float64)) {
    value = static_cast<float>(chunk_.doubles[value_ - 1]);
    if (!std::isinf(value)) return;
    put_back();
  }
  as_text().real(value);
}

void GroupCells::real(double& value) {
  if (takes(Stored::float64)) {
    value = chunk_.doubles[value_ - 1];
  } else if (takes(Stored::float32)) {
    value = chunk_.floats[value_ - 1];
  } else if (takes(Stored::integer)) {
    value = static_cast<double>(chunk_.integers[value_ - 1]);
  } else {
    as_text().real(value);
  }
}

bool GroupCells::boolean() {
  return takes(Stored::boolean) ? chunk_.integers[value_ - 1] != 0 : as_text().boolean();
}

bool GroupCells::begin_list() {
  if (is_null(level()) || depth_ == leaf_.lists.size()) as_text().list();  // It refuses.
  if (level() < leaf_.lists[depth_]) {
    ++slot_;
    return false;
  }
  if (depth_++ == 0) elements_ = 1;
  return true;
}

bool GroupCells::continue_list() {
  if (!has_slot() || std::cmp_less(chunk_.repetitions[slot_], depth_)) {
    --depth_;
    return false;
  }
  if (++elements_ > longest_parquet_list) {
    throw BadRow{fmt::format("column {}: the list is past the limit of {} elements; divide it",
                             excerpt(name_), longest_parquet_list)};
  }
  return true;
}

void GroupCells::expect_end() {
  if (has_slot()) refuse_damaged(file_, "a column has spare rows");
}

}  // namespace hibana::detail
