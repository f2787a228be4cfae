#include "model/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::ml::detail {

static_assert(std::endian::native == std::endian::little, "Models are mapped as they are stored.");

namespace {

/// A descriptor of a copy that has no name, and so goes with its mapping.
int open_copy(const std::string& url) {
  std::string name = std::filesystem::temp_directory_path() / "hibana-model-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) {
    throw JobError(url + ": cannot keep a copy in " + parent_of(name) + ": " +
                   std::generic_category().message(errno) + "; set TMPDIR to another folder");
  }
  unlink(name.c_str());
  try {
    copy_whole_file(url, "/proc/self/fd/" + std::to_string(descriptor));
  } catch (...) {
    close(descriptor);
    throw;
  }
  return descriptor;
}

std::uint64_t version_at(const std::string& url) {
  return look_at(url).value_or(FileFacts()).version;
}

}  // namespace

MappedFile::MappedFile(const std::string& path) {
  if (is_remote(path)) version_ = version_at(path);
  const int descriptor = is_remote(path)
                             ? open_copy(path)
                             : open(absolute_path(path).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status{};
  bool mapped = descriptor >= 0 && fstat(descriptor, &status) == 0;
  device_ = status.st_dev;
  inode_ = status.st_ino;
  if (mapped && status.st_size > 0) {
    size_ = status.st_size;
    data_ = mmap(nullptr, size_, PROT_READ, MAP_SHARED, descriptor, 0);
    mapped = data_ != MAP_FAILED;
  }
  const int error = errno;
  if (descriptor >= 0) close(descriptor);
  if (!mapped) {
    throw InputError(path + ": cannot read the model: " + std::generic_category().message(error));
  }
}

MappedFile::~MappedFile() {
  if (data_ != nullptr) munmap(data_, size_);
}

bool MappedFile::is_at(const std::string& path) const {
  if (is_remote(path)) return version_at(path) == version_;
  struct stat status{};
  return stat(absolute_path(path).c_str(), &status) == 0 && status.st_dev == device_ &&
         status.st_ino == inode_;
}

void MappedFile::sweep(FunctionRef<void(std::string_view)> visit) const {
  constexpr std::size_t piece_bytes = 1 << 20;
  for (std::size_t start = 0; start < size_; start += piece_bytes) {
    const std::string_view piece = bytes().substr(start, piece_bytes);
    visit(piece);
    madvise(static_cast<char*>(data_) + start, piece.size(), MADV_DONTNEED);
  }
}

std::uint64_t MappedFile::checksum() const {
  std::uint64_t hash = 0;
  sweep([&](std::string_view piece) { hash = hash_bytes(piece, hash); });
  return hash;
}

}  // namespace hibana::ml::detail
