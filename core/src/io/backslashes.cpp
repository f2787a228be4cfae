#include "hibana/io/backslashes.hpp"

#include <fnmatch.h>

#include "io/row_blocks.hpp"
#include "io/written_fields.hpp"

namespace hibana {
namespace {

constexpr const char* sparks_part = "part-[0-9]*-*-*-*-*-*[-.]c[0-9][0-9][0-9].csv*";
/// Hibana's, of a dataset or of a DataFrame.
constexpr const char* own_part = "part-[0-9][0-9][0-9][0-9]+([0-9])?(-+([0-9a-f])-+([0-9])).csv*";

bool is_named(const TextFile& file, const char* pattern) {
  return fnmatch(pattern, file.path.c_str() + (file.path.rfind('/') + 1), FNM_EXTMATCH) == 0;
}

/// Holds rows against both ways of writing them.
class Witness {
 public:
  explicit Witness(std::string_view separator) : separator_(separator) {}

  /// Spark quotes either every field or only those that need it.
  [[nodiscard]] bool fits_spark() const { return fits_spark_ && !(has_bare_ && has_needless_); }
  [[nodiscard]] bool breaks_standard() const { return breaks_standard_; }

  void add_rows_without_quotes() { has_bare_ = true; }

  void add(const NumberedRow& row) {
    for (const auto& [text, quoted] : written_fields(row.text, separator_, true)) {
      fits_spark_ &= quoted ? has_only_escapes(text) : !text.contains('"');
      has_bare_ |= !quoted && !text.empty();
      has_needless_ |= quoted && needs_no_quotes(text, separator_);
      if (quoted && !doubt_ && has_two_readings(text)) doubt_ = row.line;
    }
    for (LineCursor lines({row.text.data(), row.extent.end - row.extent.begin}); !lines.done();) {
      const QuoteScan scan = scan_quotes(lines.next(), separator_, open_, false);
      breaks_standard_ |= !scan.tidy;
      open_ = scan.quote == Quote::open;
    }
  }

  [[nodiscard]] BackslashEvidence verdict() const {
    if (!fits_spark()) return {};
    if (breaks_standard_ || open_) return {.escapes = true};
    return {.line_in_doubt = doubt_};
  }

 private:
  std::string_view separator_;
  bool fits_spark_ = true;
  bool has_bare_ = false;
  bool has_needless_ = false;
  bool breaks_standard_ = false;
  bool open_ = false;  // As standard CSV.
  std::optional<std::uint64_t> doubt_;
};

}  // namespace

BackslashEvidence weigh_backslashes(const TextFile& file, std::string_view separator,
                                    std::uint64_t longest_line) {
  // R also writes `\"`, so this much more is read for a sign that it was not Spark.
  constexpr std::uint64_t further_bytes = 1 << 18;
  TextFile whole = file;
  whole.start = whole.lines_before = 0;
  whole.skipped.clear();
  Witness witness(separator);
  std::uint64_t standard_until = 0;
  const auto weigh = [&](const NumberedRow& row) {
    if (!witness.breaks_standard()) standard_until = row.extent.end;
    witness.add(row);
    return witness.fits_spark() && row.extent.end - standard_until < further_bytes;
  };
  const auto wanted = [&](std::string_view block) {
    if (block.contains('"') || witness.breaks_standard()) return true;
    witness.add_rows_without_quotes();
    return !witness.fits_spark();
  };
  walk_rows(whole, longest_line, {std::string(separator), {}, Escape::backslash}, weigh, wanted);
  BackslashEvidence evidence = witness.verdict();
  if (is_named(file, own_part)) evidence.line_in_doubt.reset();
  return evidence;
}

void plan_escapes(TextFile& file, std::optional<bool> stated, std::string_view separator,
                  std::uint64_t longest_line) {
  constexpr std::size_t top_bytes = 1 << 14;
  const auto shows_escapes = [&] {
    const std::string top = read_bytes(file, file.start, top_bytes);
    return top.contains('\\') && top.contains('"') &&
           weigh_backslashes(file, separator, longest_line).escapes;
  };
  if (stated) {
    file.backslash_escapes = stated;
  } else if (is_named(file, sparks_part) || (!separator.empty() && shows_escapes())) {
    file.backslash_escapes = true;
  }
}

}  // namespace hibana
