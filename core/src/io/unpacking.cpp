#include "io/unpacking.hpp"

#include <fmt/format.h>

#include <vector>

#include "hibana/errors.hpp"

namespace hibana {

std::size_t Unpacker::read(std::span<char> out) {
  const std::size_t count = unpack(out);
  if (count == 0 && fault_ != nullptr) {
    throw InputError(fmt::format("{}: the {} archive {}", file_.name(), format_, fault_));
  }
  unpacked_ += count;
  if (unpacked_ > unpacked_allowance + (greatest_ratio * used_input())) {
    throw InputError(fmt::format(
        "{}: the {} archive unpacks to more than the limit of {} MiB plus {} times its size; "
        "if it is sound, unpack it first",
        file_.name(), format_, unpacked_allowance >> 20, greatest_ratio));
  }
  return count;
}

std::span<char> Unpacker::next_input() {
  const std::size_t count = file_.read_at(offset_, input_);
  offset_ += count;
  return std::span(input_).first(count);
}

std::uint64_t estimate_unpacked(const TextFile& file, const InputFile& input) {
  const bool gzip = file.packing == Packing::gzip;
  const auto archive = gzip ? open_gzip(file) : open_zstd(file);
  std::vector<char> room(std::size_t{1} << 18);
  while (archive->read(room) == room.size() && archive->swells()) {
  }

  constexpr std::uint64_t usual_ratio = 3;
  constexpr std::uint64_t highest_usual_ratio = 50;
  const std::uint64_t stated = gzip ? stated_gzip_size(input) : stated_zstd_size(input);
  const bool plausible = stated >= input.size() && stated <= input.size() * highest_usual_ratio;
  return plausible ? stated : input.size() * usual_ratio;
}

}  // namespace hibana
