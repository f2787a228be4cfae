#include "io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "hibana/errors.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana {
namespace {

[[noreturn]] void fail_to_read(const std::string& name) {
  throw InputError(name + ": " + std::generic_category().message(errno));
}

class PlainStream final : public ByteStream {
 public:
  PlainStream(const TextFile& file, std::uint64_t offset)
      : file_(file.path, file.name), offset_(offset), end_(std::max(offset, file.size)) {}

  std::size_t read(std::span<char> out) override {
    const std::size_t wanted = std::min<std::uint64_t>(out.size(), end_ - offset_);
    file_.fill(offset_, out.first(wanted));
    offset_ += wanted;
    return wanted;
  }

 private:
  InputFile file_;
  std::uint64_t offset_;
  std::uint64_t end_;
};

}  // namespace

InputFile::InputFile(const std::string& path, std::string name) : name_(std::move(name)) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail_to_read(name_);
  if (!S_ISREG(status.st_mode)) {
    throw InputError(name_ + ": a pipe or device cannot be read in parts; save it as a file");
  }
  size_ = static_cast<std::uint64_t>(status.st_size);
  version_ = Hash{}(std::array<std::int64_t, 5>{status.st_size, status.st_mtim.tv_sec,
                                                status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                                                status.st_ctim.tv_nsec});
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail_to_read(name_);
}

InputFile::~InputFile() { close(descriptor_); }

std::size_t InputFile::read_at(std::uint64_t offset, std::span<char> out) const {
  std::size_t filled = 0;
  while (filled < out.size()) {
    const ssize_t count = pread(descriptor_, out.data() + filled, out.size() - filled,
                                static_cast<off_t>(offset + filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_to_read(name_);
    filled += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  return filled;
}

void InputFile::fill(std::uint64_t offset, std::span<char> out) const {
  if (read_at(offset, out) != out.size()) {
    throw InputError(name_ + ": the file shrank while it was being read");
  }
}

std::unique_ptr<ByteStream> open_text(const TextFile& file, std::uint64_t offset) {
  if (file.gzip) return open_gzip(file, offset);
  return std::make_unique<PlainStream>(file, offset);
}

}  // namespace hibana
