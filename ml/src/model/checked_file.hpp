#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/manifest.hpp"
#include "model/mapped_file.hpp"

namespace hibana::ml::detail {

/// The checksum of each block. The whole file's is their seed, which ties them to one manifest.
[[nodiscard]] std::vector<std::uint64_t> block_checksums(const MappedFile& file,
                                                         std::uint64_t checksum);

/// A mapped file that shows only bytes that it has checked. Any number of threads may read it.
class CheckedFile {
 public:
  static constexpr std::size_t block_bytes = 1 << 16;

  /// `checksums` is the model's file of them, which a record with a `first_block` needs.
  CheckedFile(const std::string& path, const FileRecord& record, const CheckedFile* checksums);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::size_t size() const { return mapped_.bytes().size(); }

  /// Both throw an `InputError` that names the damaged file.
  [[nodiscard]] const char* read(std::uint64_t start, std::uint64_t bytes) const {
    if (start > size() || bytes > size() - start)
      throw_damaged(path_, "it is shorter than it says");
    if (bytes > 0 && !sound_.load(std::memory_order_relaxed)) {
      for (auto block = start / block_bytes; block * block_bytes < start + bytes; ++block) {
        if (!sound_blocks_[block].load(std::memory_order_relaxed)) check_block(block);
      }
    }
    return mapped_.bytes().data() + start;
  }
  std::string_view whole() const;

 private:
  void check_block(std::size_t block) const;

  std::string path_;
  FileRecord record_;
  MappedFile mapped_;
  const CheckedFile* checksums_;
  // The bytes never change, so these flags order nothing, and two threads may both check a block.
  mutable std::atomic<bool> sound_ = false;
  mutable std::vector<std::atomic<bool>> sound_blocks_;
};

/// A checked file as an array.
template <class T>
struct StoredArray {
  const CheckedFile* file = nullptr;

  [[nodiscard]] std::size_t size() const { return file->size() / sizeof(T); }
  [[nodiscard]] std::span<const T> slice(std::uint64_t first, std::uint64_t count) const {
    if (first > size() || count > size()) throw_damaged(file->path(), "it is shorter than it says");
    return {reinterpret_cast<const T*>(file->read(first * sizeof(T), count * sizeof(T))), count};
  }
  [[nodiscard]] T operator[](std::size_t index) const { return slice(index, 1).front(); }
  [[nodiscard]] std::span<const T> all() const {
    return {reinterpret_cast<const T*>(file->whole().data()), size()};
  }
};

}  // namespace hibana::ml::detail
