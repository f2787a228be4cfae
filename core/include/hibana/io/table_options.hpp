#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace hibana {

enum class Separator : std::uint8_t { double_colon, tab, semicolon, bar, comma, spaces };

/// What stands before a fraction. The other mark may group thousands.
enum class DecimalMark : std::uint8_t { point, comma };

/// "comma", "tab" and so on.
[[nodiscard]] std::string_view name_of(Separator separator);

/// Each takes a name, such as `comma`, or the mark itself. Any other text is an `InputError`.
[[nodiscard]] Separator separator_named(std::string_view text);
[[nodiscard]] DecimalMark decimal_mark_named(std::string_view text);

/// What a table cannot say for itself. All that is left empty is worked out from its files.
struct TableOptions {
  /// The character set of files with no byte-order mark, by any name that iconv knows.
  std::string encoding = {};
  std::optional<Separator> separator = {};
  std::optional<DecimalMark> decimal = {};
  std::optional<bool> header = {};
  /// Whether a backslash inside quotes escapes a quote or a backslash, as Spark writes them.
  std::optional<bool> backslash_escapes = {};
  /// For a column's role, its heading or its position from 1: `{{"from", "Von"}, {"to", "2"}}`.
  /// Links have `from`, `to`, `cost`, `name`, `capacity` and `groups`; demands also have `volume`.
  /// Lists and titles have `id`.
  std::map<std::string, std::string> columns = {};
  /// If this is given, bad rows are skipped and counted in a notice, and this file lists them.
  std::string rejects = {};
};

}  // namespace hibana
