#include "hibana/io/text_source.hpp"

#include <array>
#include <filesystem>

#include "hibana/errors.hpp"
#include "io/input_file.hpp"
#include "io/line_blocks.hpp"
#include "io/paths.hpp"

namespace hibana {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view refusal;
};

constexpr std::string_view not_utf8 = "is UTF-16 or UTF-32 text; save it as UTF-8";
constexpr std::array unread_formats = {
    Signature{"\xFF\xFE", not_utf8},
    Signature{"\xFE\xFF", not_utf8},
    Signature{"\0\0\xFE\xFF"sv, not_utf8},
    Signature{"\x28\xB5\x2F\xFD", "is compressed with zstd; unpack it, or use gzip"},
    Signature{"\xFD\x37zXZ", "is compressed with xz; unpack it, or use gzip"},
    Signature{"BZh91AY", "is compressed with bzip2; unpack it, or use gzip"},
    Signature{"\x1F\x8B", "is compressed twice; unpack it once"},
    Signature{"PK\x03\x04", "is a zip archive or a workbook; unpack it, or save it as CSV"},
    Signature{"\x89HIBANA\n", "is in Hibana's binary format; read it with binary_file"},
    Signature{"PAR1\x15", "is a Parquet file; save it as CSV"},
};

TextFile plan_file(const std::string& name) {
  TextFile file{.path = std::filesystem::absolute(name), .name = name};
  const InputFile input(file.path, name);
  file.version = input.version();
  std::array<char, 8> bytes{};
  std::string_view start(bytes.data(), input.read_at(0, bytes));
  file.gzip = start.starts_with("\x1F\x8B");
  file.size = file.gzip ? estimate_gzip_text(input) : input.size();
  if (file.gzip) {
    start = {bytes.data(), open_gzip(file, 0)->read(bytes)};
  } else if (name.ends_with(".gz") && start.size() < 2) {
    throw InputError(name + ": the gzip archive is cut off; copy or make it again");
  }
  for (const Signature& format : unread_formats) {
    if (start.starts_with(format.start)) {
      throw InputError(name + ": the file " + std::string(format.refusal));
    }
  }
  if (constexpr auto mark = "\xEF\xBB\xBF"sv; start.starts_with(mark)) file.start = mark.size();
  return file;
}

}  // namespace

std::uint64_t TextSource::size() const {
  std::uint64_t total = 0;
  for (const TextFile& file : files) total += file.size;
  return total;
}

TextSource plan_text(const std::string& path) {
  TextSource source{.name = path, .files = {}};
  for (const std::string& name : list_files(path)) source.files.push_back(plan_file(name));
  return source;
}

void read_lines(const TextSource& source, std::size_t part, std::size_t parts,
                const LineVisitor& visit) {
  for (const FileSlice& slice : slices_of(source, part, parts)) {
    LineBlocks blocks(slice, source.longest_line);
    for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
      for (LineCursor lines(block); !lines.done();) visit(lines.next());
    }
  }
}

void read_head(const TextSource& source, std::size_t file,
               const std::function<bool(const NumberedLine&)>& visit) {
  LineBlocks blocks({.file = &source.files[file]}, source.longest_line);
  std::uint64_t number = source.files[file].lines_before;
  for (auto block = blocks.next(); !block.empty(); block = blocks.next()) {
    for (LineCursor lines(block); !lines.done();) {
      const std::string_view text = lines.next();
      if (!visit({text, ++number, blocks.offset() + lines.position()})) return;
    }
  }
}

}  // namespace hibana
