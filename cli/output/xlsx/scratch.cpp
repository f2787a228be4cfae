#include "scratch.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "hibana/errors.hpp"

namespace hibana::cli {
namespace {

/// The library's hook has no argument through which to reach a workbook.
int first_error = 0;

void remember_error() {
  if (first_error == 0) first_error = errno;
}

std::string scratch_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder == nullptr || *folder == '\0' ? "/tmp" : folder;
}

std::FILE* file_of(void* cookie) { return static_cast<std::FILE*>(cookie); }

constexpr cookie_io_functions_t checked_calls{
    .read = [](void* cookie, char* bytes, std::size_t size) -> ssize_t {
      const std::size_t count = std::fread(bytes, 1, size, file_of(cookie));
      if (std::ferror(file_of(cookie)) != 0) remember_error();
      return static_cast<ssize_t>(count);
    },
    .write = [](void* cookie, const char* bytes, std::size_t size) -> ssize_t {
      const std::size_t count = std::fwrite(bytes, 1, size, file_of(cookie));
      if (count < size) remember_error();
      return static_cast<ssize_t>(count);
    },
    .seek =
        [](void* cookie, off64_t* offset, int from) {
          const int result = fseeko(file_of(cookie), *offset, from);
          if (result != 0) remember_error();  // It writes what is buffered first.
          *offset = ftello(file_of(cookie));
          return result;
        },
    .close = [](void* cookie) { return std::fclose(file_of(cookie)); }};

}  // namespace

ScratchFile open_scratch_file() {
  std::string path = scratch_folder() + "/hibana-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(path.c_str());
  ScratchFile file(descriptor < 0 ? nullptr : fdopen(descriptor, "w+"));
  if (!file) remember_error();
  return file;
}

void check_scratch_files(const std::string& output) {
  if (first_error == 0) return;
  throw JobError(output + ": cannot write its parts in " + scratch_folder() + ": " +
                 std::generic_category().message(first_error) + "; set TMPDIR to another folder");
}

}  // namespace hibana::cli

/// Takes the place of the library's function, since the command exports it.
extern "C" [[gnu::visibility("default")]] std::FILE* lxw_tmpfile(const char* /*folder*/) {
  std::FILE* file = hibana::cli::open_scratch_file().release();
  return file == nullptr ? nullptr : fopencookie(file, "w+", hibana::cli::checked_calls);
}
