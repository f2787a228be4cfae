#pragma once

// Inside quotes, Spark writes `\"` for a quote and `\\` for a backslash, where standard CSV has
// `""` and `\`. So `"a,\\b"` could be either, and only the rest of its file can tell which.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hibana/io/text_source.hpp"

namespace hibana {

struct BackslashEvidence {
  /// Whether only Spark could have written the file.
  bool escapes = false;
  /// If either could have, and it matters: the first line that they mean differently.
  std::optional<std::uint64_t> line_in_doubt = {};
};

/// Reads a file from its top until its quotes show who wrote it.
[[nodiscard]] BackslashEvidence weigh_backslashes(const TextFile& file, std::string_view separator,
                                                  std::uint64_t longest_line = longest_text_line);

/// Sets the file's `backslash_escapes` by the user's choice, by a name such as Spark gives its
/// parts, or by the evidence if there is a backslash near its top. Otherwise that is left for the
/// first reader that needs it. With no separator the content is not looked at.
void plan_escapes(TextFile& file, std::optional<bool> stated, std::string_view separator,
                  std::uint64_t longest_line = longest_text_line);

}  // namespace hibana
