#include "packing.hpp"

#include <isa-l/crc.h>
#include <zstd.h>

#include <cstdint>

#include "raw_bytes.hpp"

namespace hibana::fuzz {
namespace {

/// One stored block, as no input passes 65,535 bytes.
std::string gzip(const std::string& text) {
  const auto size = static_cast<std::uint16_t>(text.size());
  const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
  return std::string("\x1f\x8b\x08\0\0\0\0\0\0\3\1", 11) + bytes_of(size) +
         bytes_of(static_cast<std::uint16_t>(~size)) + text +
         bytes_of(crc32_gzip_refl(0, bytes, size)) + bytes_of(std::uint32_t{size});
}

std::string zstd(const std::string& text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

}  // namespace

Bundle compress_by_name(Bundle files) {
  for (auto& [name, bytes] : files) {
    if (name.ends_with(".gz")) bytes = gzip(bytes);
    if (name.ends_with(".zst")) bytes = zstd(bytes);
  }
  return files;
}

}  // namespace hibana::fuzz
