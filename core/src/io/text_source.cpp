#include "hibana/io/text_source.hpp"

#include <algorithm>
#include <array>

#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "io/decoding.hpp"
#include "io/input_file.hpp"
#include "io/line_blocks.hpp"
#include "io/slice_meter.hpp"
#include "io/unpacking.hpp"
#include "storage/in_parallel.hpp"

namespace hibana {
namespace {

struct Signature {
  std::string_view start;
  std::string_view refusal;
};

constexpr std::array unread_formats = {
    Signature{"\xFD\x37zXZ", "is compressed with xz; unpack it, or use gzip or zstd"},
    Signature{"BZh91AY", "is compressed with bzip2; unpack it, or use gzip or zstd"},
    Signature{"PK\x03\x04", "is a zip archive or a workbook; unpack it, or save it as CSV"},
    Signature{"\xD0\xCF\x11\xE0", "is a workbook; save it as CSV"},
    Signature{"\x89HIBANA\n", "is in Hibana's binary format; read it with binary_file"},
};

Packing packing_of(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return Packing::gzip;
  // pzstd begins with a frame that is to be skipped.
  if (start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("P*M\x18")) return Packing::zstd;
  // A file with no rows goes straight to its footer, which starts the same way.
  return start.starts_with("PAR1\x15") ? Packing::parquet : Packing::plain;
}

TextFile plan_file(const std::string& name, const std::string& encoding) {
  constexpr std::size_t telling_bytes = 8;
  TextFile file{.path = absolute_path(name), .name = name};
  const InputFile input(file.path, name);
  file.version = input.version();
  file.size = input.size();
  std::string start = read_bytes(file, 0, telling_bytes);
  file.packing = packing_of(start);
  if (name.ends_with(".parquet") && (start.size() < 5 || start.starts_with("PAR"))) {
    file.packing =
        Packing::parquet;  // It is cut off, damaged or encrypted, as its reader will say.
  }
  if (file.packing == Packing::parquet) return file;
  if (file.packing != Packing::plain) {
    file.size = estimate_unpacked(file, input);
    start = read_bytes(file, 0, telling_bytes);
    if (packing_of(start) != Packing::plain) {
      throw InputError(name + ": the file is compressed twice; unpack it once");
    }
  } else if (name.ends_with(".gz") && start.size() < 2) {
    throw InputError(name + ": the gzip archive is cut off; copy or make it again");
  } else if (name.ends_with(".zst") && start.size() < 4) {
    throw InputError(name + ": the zstd archive is cut off; copy or make it again");
  }
  for (const Signature& format : unread_formats) {
    if (start.starts_with(format.start)) {
      throw InputError(name + ": the file " + std::string(format.refusal));
    }
  }
  set_encoding(file, start, encoding);
  return file;
}

}  // namespace

std::uint64_t TextSource::size() const {
  std::uint64_t total = 0;
  for (const TextFile& file : files) total += file.size;
  return total;
}

TextSource plan_input(const std::string& path, const std::string& encoding) {
  TextSource source{.name = path, .files = {}};
  std::vector<std::string> names = list_files(path, KeyFolders::enter);
  // Only for Parquet do the keys of folders become columns.
  if (std::ranges::any_of(names, [](const std::string& name) { return name.contains('='); }) &&
      plan_file(names[0], encoding).packing != Packing::parquet) {
    names = list_files(path);
  }
  source.files.resize(names.size());
  detail::for_each_path(
      names, [&](std::size_t file) { source.files[file] = plan_file(names[file], encoding); });
  for (const TextFile& file : source.files) {
    if ((file.packing == Packing::parquet) != source.is_parquet()) {
      throw InputError(path + ": only one of " + source.files[0].name + " and " + file.name +
                       " is Parquet; give parts of one format");
    }
  }
  return source;
}

TextSource plan_text(const std::string& path, const std::string& encoding) {
  TextSource source = plan_input(path, encoding);
  if (source.is_parquet()) refuse_parquet(source.files[0]);
  return source;
}

std::string read_bytes(const TextFile& file, std::uint64_t offset, std::size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(open_text(file, offset)->fill(bytes));
  return bytes;
}

void read_lines(const TextSource& source, std::size_t part, std::size_t parts,
                const LineVisitor& visit) {
  for (const FileSlice& slice : slices_of(source, part, parts)) {
    LineBlocks blocks(slice, source.longest_line);
    SliceMeter meter(slice);
    for (auto block = meter.next_of(blocks); !block.empty(); block = meter.next_of(blocks)) {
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
