#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

namespace hibana::cli {

/// Whether the text can go into a cell as it is. Most ids can.
bool is_plain_cell(std::string_view text);

/// The runs of a cell that reads back as the text, or why no cell can hold it.
///
/// A workbook has `_x000D_` for a character that XML lacks. Text that merely looks like that is cut
/// into two runs, which all readers join; several do not know the escape for an underscore.
std::expected<std::vector<std::string>, std::string> runs_of(std::string_view text);

}  // namespace hibana::cli
