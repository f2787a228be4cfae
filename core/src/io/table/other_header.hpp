#pragma once

// Where exports are joined end to end, a header may come again in other words, as `source,target`
// below `from,to`. It is known by the usual names of both columns of ids, which may also be ids.

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/ascii.hpp"
#include "hibana/io/table_plan.hpp"
#include "io/table/header.hpp"
#include "io/table/non_rows.hpp"

namespace hibana {

/// Whether headings in other words have the table's columns in the same places and units.
[[nodiscard]] bool heads_same_columns(const TablePlan& plan,
                                      std::span<const std::string_view> headings);

/// What a line is, if it is not the header in the same words. It reads the table if it must.
[[nodiscard]] Repeat other_header(const TablePlan& plan, std::string_view line,
                                  std::span<const std::string_view> fields);

/// The same for many rows, at next to no cost for those that are plainly none.
class OtherHeaders {
 public:
  explicit OtherHeaders(const TablePlan& plan);

  [[nodiscard]] bool are_sought() const { return sought_; }

  /// Looks only at the edges of each of the cells, which `cell` gives by their position.
  [[nodiscard]] bool may_be_one(std::size_t cells, auto cell) const {
    unsigned roles = 0;
    while (cells-- > 0) {
      if (cells == 0 && roles == 0) return false;  // It takes two cells.
      const std::string_view text = cell(cells);
      if (text.size() < 2) continue;
      if (is_ascii_digit(text[0])) return false;
      roles |= starts_[pair_at(text.data())] & ends_[static_cast<unsigned char>(text.back())];
    }
    return roles == both;
  }

  [[nodiscard]] Repeat judge(std::string_view line, std::span<const std::string_view> fields);

 private:
  static constexpr std::uint8_t both = 3;

  /// Where two characters are listed, in either case.
  [[nodiscard]] std::size_t pair_at(const char* text) const {
    return (std::size_t{codes_[static_cast<unsigned char>(text[0])]} * 32) +
           codes_[static_cast<unsigned char>(text[1])];
  }
  void add_name(std::string_view name, std::uint8_t role);

  const TablePlan& plan_;
  bool sought_;
  /// 0 for what a heading's key leaves out.
  std::array<std::uint8_t, 256> codes_{};
  /// A bit for each of the two columns whose heading may start or end so.
  std::array<std::uint8_t, std::size_t{32} * 32> starts_{};
  std::array<std::uint8_t, 256> ends_{};
  std::map<std::string, Repeat, std::less<>> judged_;
};

}  // namespace hibana
