#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hibana/io/table_plan.hpp"

namespace hibana {

inline constexpr std::size_t sample_lines = 200;

struct SampleLine {
  std::string text;
  std::uint64_t number = 0;
  std::uint64_t end = 0;
};

/// The head of a file, from which its layout is worked out.
struct TableSample {
  /// Neither blank nor comments.
  std::vector<SampleLine> lines;
  std::vector<SampleLine> comments;

  /// The nearest one without its mark, or nothing.
  [[nodiscard]] std::string_view comment_above(std::uint64_t line) const;
};

[[nodiscard]] TableSample sample_file(const TextSource& source, std::size_t file);

/// `file:line: `
[[nodiscard]] std::string place_of(const TextFile& file, const SampleLine& line);

/// If the file starts with Excel's `sep=;` line, moves its start past that and gives the separator.
std::optional<char> take_separator_line(TextFile& file);

struct SampleRow {
  std::vector<std::string> cells;
  const SampleLine* line = nullptr;
  /// Differs from `line` if a field holds a line break.
  const SampleLine* last_line = nullptr;
};
using SampleRows = std::span<const SampleRow>;

/// The rows that are not empty. A quote that is never closed is taken for text.
[[nodiscard]] std::vector<SampleRow> split_lines(std::span<const SampleLine> lines,
                                                 Separator separator);

/// The commonest number of cells; of equally common ones, the first met.
[[nodiscard]] std::size_t usual_width(SampleRows rows);

/// Whether a person would call `cell` a number, even one such as `1,23,4` that the reader refuses.
[[nodiscard]] bool looks_numeric(std::string_view cell);

/// Whether most of the cells that `rows` fill in this field look numeric.
[[nodiscard]] bool is_numeric_field(SampleRows rows, std::size_t field);

/// The separator that best explains a table with no header to go by.
[[nodiscard]] Separator guess_separator(const TableSample& sample);

/// Those least likely inside a field come first, and spaces last.
inline constexpr Separator all_separators[] = {Separator::double_colon, Separator::tab,
                                               Separator::semicolon,    Separator::bar,
                                               Separator::comma,        Separator::spaces};

}  // namespace hibana
