#include "storage/local.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/serial/hash.hpp"
#include "io/disk.hpp"
#include "storage/schemes.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_read(const std::string& name, int error = errno) {
  throw InputError(name + ": " + std::generic_category().message(error));
}

/// No tool can put back the time of the last change of status.
FileFacts facts_of(std::string path, const struct stat& status) {
  return {.path = std::move(path),
          .folder = S_ISDIR(status.st_mode),
          .size = static_cast<std::uint64_t>(status.st_size),
          .version = Hash{}(std::array<std::int64_t, 5>{
              status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
              status.st_ctim.tv_nsec}),
          .device = !S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)};
}

/// It reads into the caller's buffer, so that the file's pages never count as the process's memory.
class LocalReader final : public hibana::FileReader {
 public:
  LocalReader(const std::string& path, std::string name) : name_(std::move(name)) {
    const std::string local = local_path(path);
    struct stat status{};
    if (stat(local.c_str(), &status) != 0) fail_to_read(name_);
    if (!S_ISREG(status.st_mode)) {
      throw InputError(name_ + ": a pipe or device cannot be read in parts; save it as a file");
    }
    facts_ = facts_of(path, status);
    descriptor_ = ::open(local.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail_to_read(name_);
  }
  LocalReader(const LocalReader&) = delete;
  LocalReader& operator=(const LocalReader&) = delete;
  ~LocalReader() override { close(descriptor_); }

  [[nodiscard]] const FileFacts& facts() const override { return facts_; }

  std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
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

 private:
  std::string name_;
  FileFacts facts_;
  int descriptor_ = -1;
};

class LocalWriter final : public hibana::FileWriter {
 public:
  LocalWriter(const std::string& path, std::string name) : name_(std::move(name)) {
    // ext4 would flush a new file at its close, if it were truncated.
    std::error_code error;
    const int truncate = fs::file_size(path, error) == 0 ? 0 : O_TRUNC;
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | truncate, 0666);
    if (descriptor_ < 0) throw InputError(cannot_write(name_, errno));
  }
  LocalWriter(const LocalWriter&) = delete;
  LocalWriter& operator=(const LocalWriter&) = delete;
  ~LocalWriter() override {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) throw JobError(cannot_write(name_, errno));
      if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
  }

  void close() override {
    if (descriptor_ >= 0 && ::close(std::exchange(descriptor_, -1)) != 0) {
      throw JobError(cannot_write(name_, errno));
    }
  }

 private:
  std::string name_;
  int descriptor_ = -1;
};

class LocalFileSystem final : public FileSystem {
 public:
  std::optional<FileFacts> look(const std::string& path) override {
    struct stat status{};
    if (stat(local_path(path).c_str(), &status) == 0) return facts_of(path, status);
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) return std::nullopt;
    fail_to_read(path);
  }

  std::vector<FileFacts> list(const std::string& folder) override {
    std::vector<FileFacts> entries;
    std::error_code error;
    for (fs::directory_iterator at(local_path(folder), error), end; !error && at != end;
         at.increment(error)) {
      // A broken link is listed, so that opening it gives the reason.
      struct stat status{};
      stat(at->path().c_str(), &status);
      entries.push_back(facts_of(join_path(folder, at->path().filename().native()), status));
    }
    if (error) fail_to_read(folder, error.value());
    return entries;
  }

  std::unique_ptr<hibana::FileReader> open(const std::string& path) override {
    return open_local(path, path);
  }

  std::unique_ptr<hibana::FileWriter> create(const std::string& path) override {
    return create_local(path, path);
  }

  void make_folder(const std::string& path) override {
    std::error_code error;
    fs::create_directories(local_path(path), error);
    if (error) throw InputError(cannot_write(path, error.value()));
  }

  bool rename(const std::string& from, const std::string& to) override {
    const std::string source = local_path(from);
    const std::string target = local_path(to);
    if (renameat2(AT_FDCWD, source.c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE) == 0) {
      return true;
    }
    // A file system such as NFS knows no flags.
    if (errno == EINVAL) {
      if (look(to)) return false;
      if (std::rename(source.c_str(), target.c_str()) == 0) return true;
    }
    if (errno == EEXIST || errno == ENOTEMPTY) return false;
    throw JobError(cannot_write(to, errno));
  }

  void remove(const std::string& path) override { remove_tree(local_path(path)); }

  void make_private(const std::string& folder) override {
    chmod(local_path(folder).c_str(), S_IRWXU);
  }

  std::string canonical(const std::string& path) override {
    const fs::path absolute = absolute_path(path);
    std::error_code error;
    fs::path whole = fs::weakly_canonical(absolute, error);
    if (error) whole = absolute.lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
  }
};

}  // namespace

FileSystem& local_file_system() {
  static auto* const local = new LocalFileSystem;  // A task may outlast `main`.
  return *local;
}

std::string local_path(const std::string& path) {
  const std::string_view root = url_root(path);
  if (root.empty()) {
    refuse_url_with_one_slash(path);
    return path;
  }
  if (root != "file://" && root != "file://localhost") {
    throw InputError(path + ": a file URL has three slashes, as in file:///home/links.csv");
  }
  return path.size() > root.size() ? path.substr(root.size()) : "/";
}

std::unique_ptr<hibana::FileReader> open_local(const std::string& path, const std::string& name) {
  return std::make_unique<LocalReader>(path, name);
}

std::unique_ptr<hibana::FileWriter> create_local(const std::string& path, const std::string& name) {
  return std::make_unique<LocalWriter>(local_path(path), name);
}

std::string cannot_write(const std::string& name, int error) {
  return name + ": cannot write: " + std::generic_category().message(error);
}

}  // namespace hibana::detail
