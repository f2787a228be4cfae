#pragma once

// What `1.250` means may show only in another row of its table, which a copy of some rows may lack.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "hibana/io/table_plan.hpp"

namespace hibana {

class RowSplitter;

/// The dialect of a table of text, with the decimal mark that its columns of numbers show, however
/// far down. Throws `InputError` if they leave it in doubt.
[[nodiscard]] Dialect settled_dialect(const TablePlan& plan);

/// Copies rows to one new file, so that the numbers of a field keep their values there. A number
/// that could be read two ways loses the mark that groups its thousands. If no number shows the
/// decimal mark, one gains a zero at its end.
class NumberKeeper {
 public:
  /// The plan's dialect must be settled.
  NumberKeeper(const TablePlan& plan, std::uint32_t field);

  /// Appends a row to `out`, which may only grow until the next `seal`.
  void append(std::string_view row, std::string& out);
  /// Call before `out` is written.
  void seal(std::string& out);

 private:
  Dialect dialect_;
  std::uint32_t field_;
  std::shared_ptr<RowSplitter> splitter_;
  bool mark_is_plain_;  // Whether a reader of the rows so far is sure to take the right mark.
  bool has_whole_number_ = false;
  std::optional<std::size_t> place_of_zero_;
};

}  // namespace hibana
