#include "hibana/files/binary_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/serial/hash.hpp"
#include "io/input_file.hpp"
#include "io/input_meter.hpp"
#include "storage/in_parallel.hpp"

namespace hibana::detail {
namespace {

constexpr std::string_view magic = "\x89HIBANA\n";
constexpr std::uint32_t version = 1;
constexpr std::size_t largest_block = std::size_t{1} << 18U;
/// A block's length and checksum.
constexpr std::size_t frame_size = sizeof(std::uint32_t) + sizeof(std::uint64_t);

}  // namespace

BinaryWriter::BinaryWriter(const BinaryHeading& heading, ByteSink sink)
    : sink_(sink), block_(frame_size + largest_block, '\0'), used_(frame_size) {
  sink_(std::string(magic).append(reinterpret_cast<const char*>(&version), sizeof version));
  text(heading.shape);
  count(heading.part);
  count(heading.parts);
  if (used_ > frame_size) end_block();  // So that the heading alone is quick to read.
}

void BinaryWriter::count(std::uint64_t value) {
  do {
    const auto byte = static_cast<std::uint8_t>(value < 0x80 ? value : value | 0x80U);
    write(&byte, 1);
  } while ((value >>= 7U) != 0);
}

void BinaryWriter::text(std::string_view value) {
  count(value.size());
  if (!value.empty()) write(value.data(), value.size());
}

void BinaryWriter::write_across_blocks(const char* data, std::size_t size) {
  for (std::string_view rest(data, size); !rest.empty();) {
    const std::size_t copied = rest.copy(block_.data() + used_, block_.size() - used_);
    rest.remove_prefix(copied);
    used_ += copied;
    if (used_ == block_.size()) end_block();
  }
}

void BinaryWriter::end_block() {
  const std::string_view block(block_.data(), std::exchange(used_, frame_size));
  const auto length = static_cast<std::uint32_t>(block.size() - frame_size);
  checksum_ = hash_bytes(block.substr(frame_size), checksum_);
  std::memcpy(block_.data(), &length, sizeof length);
  std::memcpy(block_.data() + sizeof length, &checksum_, sizeof checksum_);
  sink_(block);
}

void BinaryWriter::finish() {
  if (used_ > frame_size) end_block();
  end_block();
}

BinaryReader::BinaryReader(const BinaryFile& file, std::string_view shape)
    : file_(std::make_unique<InputFile>(file.path, file.name, file.version)) {
  std::array<char, magic.size()> start{};
  if (!magic.starts_with({start.data(), file_->read_at(0, start)})) {
    throw InputError(file.name + ": save_as_binary_file did not write this file");
  }
  offset_ = magic.size();
  expect_input(file_->size());
  count_input(offset_);
  std::uint32_t stored_version = 0;
  read_file(&stored_version, sizeof stored_version);
  if (stored_version != version) {
    fail(fmt::format("has format version {}, and this Hibana reads version {}; upgrade Hibana",
                     stored_version, version));
  }
  heading_ = {std::string(text()), count(), count()};
  if (heading_.shape != shape) {
    fail(fmt::format("holds elements of the shape {}, not {}; read it as the type that was saved",
                     heading_.shape, shape));
  }
}

BinaryReader::~BinaryReader() = default;

void BinaryReader::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: the file {}", file_->name(), cause));
}

void BinaryReader::read_file(void* data, std::size_t size) {
  if (file_->read_at(offset_, {static_cast<char*>(data), size}) != size) fail("is cut off");
  offset_ += size;
  count_input(size);
}

bool BinaryReader::next_block() {
  std::uint32_t length = 0;
  std::uint64_t stated = 0;
  read_file(&length, sizeof length);
  read_file(&stated, sizeof stated);
  if (length > largest_block) fail();
  block_.resize(length);
  read_file(block_.data(), length);
  checksum_ = hash_bytes(block_, checksum_);
  if (checksum_ != stated || (length == 0 && offset_ != file_->size())) fail();
  rest_ = block_;
  return length > 0;
}

void BinaryReader::read_across_blocks(char* data, std::size_t size) {
  while (size > 0) {
    if (!more()) fail();
    const std::size_t copied = rest_.copy(data, size);
    rest_.remove_prefix(copied);
    data += copied;
    size -= copied;
  }
}

std::uint64_t BinaryReader::count() {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    std::uint8_t byte = 0;
    read(&byte, 1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  fail();
}

std::size_t BinaryReader::length() {
  const std::uint64_t value = count();
  if (value > file_->size()) fail("is cut off");
  return value;
}

std::string_view BinaryReader::text() {
  const std::size_t size = length();
  if (size <= rest_.size()) return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  long_text_.resize(size);
  read(long_text_.data(), size);
  return long_text_;
}

std::vector<BinaryFile> plan_binary(const std::string& path, std::string_view shape) {
  const auto names = list_files(path);
  if (names.empty()) throw InputError(path + ": the folder has no parts");
  std::vector<BinaryFile> files(names.size());
  std::vector<BinaryHeading> headings(names.size());
  for_each_path(names, [&](std::size_t at) {
    files[at] = {absolute_path(names[at]), names[at], InputFile(names[at], names[at]).version()};
    headings[at] = BinaryReader(files[at], shape).heading();
  });
  if (names[0] == path) return files;
  BinaryHeading due;  // No parts are due between one dataset and the next.
  const auto lack = [&](std::uint64_t parts) {
    return InputError(fmt::format("{}: part {} of {} is missing; name whole folders, or one part",
                                  path, due.part, parts));
  };
  for (const BinaryHeading& found : headings) {
    if (due.part == 0) due.parts = found.parts;
    if (found.part != due.part || found.parts != due.parts) throw lack(due.parts);
    if (++due.part == due.parts) due.part = 0;
  }
  if (due.part != 0) throw lack(due.parts);
  return files;
}

}  // namespace hibana::detail
