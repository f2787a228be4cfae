#include "io/disk.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::detail {

void sync_to_disk(const std::string& path, const std::string& name) {
  if (is_url(path)) return;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) {
    throw JobError(name + ": cannot write: " + std::generic_category().message(error));
  }
}

void remove_tree(const std::string& path) {
  constexpr int most_tries = 1000;  // On NFS, a file that is open cannot be got rid of.
  for (int tries = 0; tries < most_tries; ++tries) {
    std::error_code error;
    std::filesystem::remove_all(path, error);
    if (error != std::errc::directory_not_empty && error != std::errc::no_such_file_or_directory) {
      return;
    }
  }
}

}  // namespace hibana::detail
