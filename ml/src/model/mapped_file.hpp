#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hibana::ml::detail {

/// A file mapped for reading. It stays as it was opened, even if its folder is then replaced.
class MappedFile {
 public:
  /// Throws an `InputError` that names `path` if it cannot be read.
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(data_), size_}; }

  template <class T>
  [[nodiscard]] std::span<const T> as() const {
    return {static_cast<const T*>(data_), size_ / sizeof(T)};
  }

  /// XXH3 of each mebibyte in turn, seeded with the hash so far. It leaves no page resident.
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace hibana::ml::detail
