#include "hadoop/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "cluster/staging.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

constexpr std::size_t most_in_memory = std::size_t{8} << 20U;

}  // namespace

Spool::~Spool() {
  if (descriptor_ >= 0) close(descriptor_);
}

void Spool::append(std::string_view bytes) {
  if (tail_.size() + bytes.size() <= most_in_memory) {
    tail_ += bytes;
    return;
  }
  write_to_disk(tail_);
  tail_.clear();
  write_to_disk(bytes);
}

void Spool::write_to_disk(std::string_view bytes) {
  if (descriptor_ < 0) {
    std::string path = temporary_root() + "/hibana-upload-XXXXXX";
    descriptor_ = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor_ < 0) fail();
    unlink(path.c_str());
  }
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()));
    if (count < 0) fail();
    bytes.remove_prefix(count);
    on_disk_ += count;
  }
}

std::size_t Spool::read_at(std::uint64_t offset, std::span<char> out) const {
  if (offset >= on_disk_) return tail_.copy(out.data(), out.size(), offset - on_disk_);
  const ssize_t count =
      TEMP_FAILURE_RETRY(pread(descriptor_, out.data(), out.size(), static_cast<off_t>(offset)));
  if (count <= 0) fail();
  return count;
}

void Spool::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw JobError(
      fmt::format("{}: cannot hold it in {} until it is sent: {}; make room there, or "
                  "choose another TMPDIR",
                  destination_, temporary_root(), cause));
}

}  // namespace hibana::detail
