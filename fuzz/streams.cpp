#include "streams.hpp"

#include <cstdint>

#include "hibana/serial/hash.hpp"
#include "raw_bytes.hpp"

namespace hibana::fuzz {
namespace {

using namespace std::string_view_literals;

constexpr auto opening = "\x89HIBANA\n\1\0\0\0"sv;
constexpr std::size_t frame_size = 12;

std::string sealed(std::string_view stream) {
  constexpr std::size_t block_size = 251;  // Small, so that values cross blocks.
  std::string file(opening);
  for (std::uint64_t checksum = 0;;) {
    const std::string_view block = stream.substr(0, block_size);
    stream.remove_prefix(block.size());
    checksum = hash_bytes(block, checksum);
    file.append(bytes_of(static_cast<std::uint32_t>(block.size())) + bytes_of(checksum));
    if (block.empty()) return file;
    file.append(block);
  }
}

std::string bare(std::string_view file) {
  std::string stream;
  for (file.remove_prefix(opening.size()); !file.empty();) {
    const auto length = number_at<std::uint32_t>(file, 0);
    stream.append(file.substr(frame_size, length));
    file.remove_prefix(frame_size + length);
  }
  return stream;
}

}  // namespace

Bundle seal_streams(Bundle files) {
  for (auto& [name, bytes] : files) {
    const bool is_stream = !bytes.empty() && bytes[0] != opening[0] && name != "hibana-network";
    if (is_stream) bytes = sealed(bytes);
  }
  return files;
}

std::string bare_streams(const std::string& folder) {
  Bundle files = read_folder(folder);
  for (auto& [name, bytes] : files) bytes = bytes.starts_with(opening) ? bare(bytes) : bytes;
  return pack(files);
}

}  // namespace hibana::fuzz
