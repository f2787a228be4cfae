#include "memory/spill_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <system_error>

#include "hibana/errors.hpp"
#include "io/read_chunks.hpp"

namespace hibana::detail {
namespace {

// Only whole blocks can be given back, so a large extent shares none with its neighbours.
constexpr std::uint64_t block = 4096;
constexpr std::uint64_t large = 2 * block;

}  // namespace

SpillFile::~SpillFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

SpillFile::Extent SpillFile::allocate(std::uint64_t size) {
  const std::scoped_lock lock(mutex_);
  if (descriptor_ < 0) {
    std::string path = folder_ + "/hibana-spill-XXXXXX";
    descriptor_ = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor_ < 0) fail(errno);
    unlink(path.c_str());
  }
  ++extents_;
  const auto align = [&] { end_ += size >= large ? -end_ % block : 0; };
  align();
  const std::uint64_t offset = std::exchange(end_, end_ + size);
  align();
  return {offset, size};
}

SpillFile::Extent SpillFile::write(const Chunks& bytes) {
  const Extent extent = allocate((bytes.size() - 1) * chunk_size + bytes.back().size());
  auto offset = static_cast<off_t>(extent.offset);
  for (std::string_view rest : bytes) {
    while (!rest.empty()) {
      const ssize_t count =
          TEMP_FAILURE_RETRY(pwrite(descriptor_, rest.data(), rest.size(), offset));
      if (count < 0) {
        const int error = errno;
        free(extent);
        fail(error);
      }
      rest.remove_prefix(count);
      offset += count;
    }
  }
  written_ += extent.size;
  return extent;
}

Chunks SpillFile::read(Extent extent) const {
  return read_chunks(extent.offset, extent.size, [&](std::uint64_t offset, std::span<char> room) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread(descriptor_, room.data(), room.size(), static_cast<off_t>(offset)));
    if (std::cmp_not_equal(count, room.size())) fail(count < 0 ? errno : EIO);
  });
}

void SpillFile::free(Extent extent) noexcept {
  if (extent.size >= large) {
    fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(extent.offset),
              static_cast<off_t>(extent.size + -extent.size % block));
  }
  const std::scoped_lock lock(mutex_);
  if (--extents_ > 0) return;
  close(std::exchange(descriptor_, -1));
  end_ = 0;
}

void SpillFile::fail(int error) const {
  throw JobError(
      fmt::format("cannot spill to {}: {}; make room there, choose another hibana.local.dir, or "
                  "give executors more memory",
                  folder_, std::generic_category().message(error)));
}

}  // namespace hibana::detail
