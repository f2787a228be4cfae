#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/errors.hpp"

namespace hibana {

/// How a file holds its content, which its first bytes tell.
enum class Packing : std::uint8_t { plain, gzip, zstd, parquet };

/// From `begin` up to `end`.
struct Stretch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Offsets count the bytes of the text once it is unpacked and in UTF-8.
struct TextFile {
  std::string path;  ///< Absolute, or a URL.
  std::string name;  ///< As the user would write it, for messages.
  /// Bytes of text. Unless the file is `seekable`, an estimate, which only balances the parts.
  std::uint64_t size = 0;
  Packing packing = Packing::plain;
  /// Empty for UTF-8.
  std::string encoding = {};
  /// Where reading begins (after a byte-order mark, say), and how many lines lie before that.
  std::uint64_t start = 0;
  std::uint64_t lines_before = 0;
  /// Differs once the file has changed, so that no checkpoint made from the old text is resumed.
  std::uint64_t version = 0;
  /// Rejected rows, ascending: bytes that read as blank lines, or a Parquet file's row numbers.
  std::vector<Stretch> skipped = {};
  /// Whether a backslash inside quotes is an escape. Empty if nothing shows it.
  std::optional<bool> backslash_escapes = {};

  /// Whether an offset can be reached without reading all before it.
  [[nodiscard]] bool seekable() const {
    return packing != Packing::gzip && packing != Packing::zstd && encoding.empty();
  }
};

inline constexpr std::uint64_t longest_text_line = std::uint64_t{1} << 28;

/// The files behind a path, in order. Plan it on the driver; read it anywhere.
struct TextSource {
  std::string name;
  std::vector<TextFile> files;
  std::uint64_t longest_line = longest_text_line;

  /// Bytes of text in all the files.
  [[nodiscard]] std::uint64_t size() const;
  /// If one file is Parquet, all are.
  [[nodiscard]] bool is_parquet() const {
    return !files.empty() && files[0].packing == Packing::parquet;
  }
};

/// A line, or a row of several, is past its source's `longest_line`.
class LongLine : public InputError {
 public:
  using InputError::InputError;
};

/// Finds the files of `path`: a file, a folder, a glob, or several of these joined by commas. In a
/// folder or a glob, names that start with `_` or `.` are skipped. A file's first bytes tell gzip,
/// zstd and, by a byte-order mark, Unicode; any other text is in `encoding`, or else UTF-8. Throws
/// `InputError` if nothing matches or a file is not text that Hibana reads.
[[nodiscard]] TextSource plan_text(const std::string& path, const std::string& encoding = {});

/// The same, where the files may also be Parquet, which only `plan_table` takes.
[[nodiscard]] TextSource plan_input(const std::string& path, const std::string& encoding = {});

using LineVisitor = std::function<void(std::string_view)>;

/// Calls `visit` with each line of one of `parts` contiguous parts of about equal size. A line ends
/// at LF, CRLF or CR, comes without its ending, and belongs to the part in which it starts.
void read_lines(const TextSource& source, std::size_t part, std::size_t parts,
                const LineVisitor& visit);

struct NumberedLine {
  std::string_view text;
  std::uint64_t number = 0;  ///< From 1.
  std::uint64_t end = 0;     ///< The offset of the next line.
};

/// Shows `visit` the lines of one file of `source`, from its `start`, until it returns false.
void read_head(const TextSource& source, std::size_t file,
               const std::function<bool(const NumberedLine&)>& visit);

/// Up to `most` bytes of a file's text, from `offset`.
[[nodiscard]] std::string read_bytes(const TextFile& file, std::uint64_t offset, std::size_t most);

/// `text` in double quotes for a message: cut if it is long, with control characters escaped.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace hibana
