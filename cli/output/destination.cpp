#include "destination.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "console.hpp"

namespace hibana::cli {

Destination::Destination(const std::optional<std::string>& path, bool outlives_reader)
    : name_(path.value_or("standard output")), outlives_reader_(outlives_reader) {
  if (path) file_.emplace(*path);
}

bool Destination::is_terminal() const { return !file_ && isatty(STDOUT_FILENO) != 0; }

void Destination::write(std::string_view bytes) {
  if (file_) return file_->write(bytes);
  // What goes into a pipe may well reach the terminal too, at any time.
  if (struct stat facts{}; fstat(STDOUT_FILENO, &facts) != 0 || !S_ISREG(facts.st_mode)) {
    console().hold_line(true);
  }
  if (reader_left_) return;
  std::fwrite(bytes.data(), 1, bytes.size(), stdout);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  reader_left_ = errno == EPIPE;
  if (reader_left_ && outlives_reader_) return;
  if (reader_left_) throw ClosedPipe();
  throw std::system_error(errno, std::generic_category(), "cannot write " + name_);
}

void Destination::commit() {
  if (file_) file_->commit();
}

}  // namespace hibana::cli
