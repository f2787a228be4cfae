#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "hibana/function_ref.hpp"

namespace hibana::ml::detail {

/// A file mapped for reading. It stays as it was opened, even if its folder is then replaced.
/// One at a URL is first copied to the temporary folder.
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

  /// Whether `path` leads to this very file.
  [[nodiscard]] bool is_at(const std::string& path) const;

  /// Visits each mebibyte in turn, and leaves no page resident.
  void sweep(FunctionRef<void(std::string_view)> visit) const;

  /// XXH3 of each mebibyte in turn, seeded with the hash so far.
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
  std::uint64_t device_ = 0;
  std::uint64_t inode_ = 0;    // No other file gets it while this one is mapped.
  std::uint64_t version_ = 0;  // Of a URL.
};

}  // namespace hibana::ml::detail
