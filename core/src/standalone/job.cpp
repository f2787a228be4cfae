#include "standalone/job.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>

#include "cluster/rest.hpp"
#include "cluster/secret.hpp"
#include "hibana/stopwatch.hpp"
#include "io/disk.hpp"
#include "standalone/line.hpp"

namespace hibana::detail::standalone {
namespace {

// The guard reads the lifeline, as an executor does, and gives that a moment to flush its output.
// It is no child of the program's, which may wait for all of those.
constexpr std::string_view guarded = R"sh(
cd "$TMPDIR" || exit
exec 3<&0
( trap '' HUP INT TERM; { read -r _ <&3; sleep 0.5; kill -KILL 0; } >/dev/null 2>&1 & )
if [ "$1" = driver ]; then exec </dev/null; fi
shift
exec "$@" 3<&-
)sh";

Descriptor open_log(const std::string& path) {
  return {open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), path};
}

}  // namespace

Job::Job(const std::string& root)
    : path_(root + "/job-" + random_token().substr(0, 12)), removal_(path_) {
  std::filesystem::create_directories(path_ + "/work");
}

Job::~Job() { end(); }

void Job::start(Role role, const Words& words, Words environment) {
  role_ = role;
  for (const char* name : {"TMPDIR", "XDG_STATE_HOME"}) {
    set_variable(environment, name, path_ + "/work");
  }
  Words arguments{role == Role::driver ? "driver" : "executor"};
  arguments.append_range(words);

  const Descriptor output = open_log(log(Stream::output));
  const Descriptor errors = open_log(log(Stream::errors));
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data());
  lifeline_.emplace(ends[0], "a socket");
  const Descriptor theirs(ends[1], "a socket");
  process_ = spawn({.words = shell_script(guarded, arguments),
                    .environment = std::move(environment),
                    .input = theirs.get(),
                    .output = output.get(),
                    .errors = errors.get()});
}

// Until the program is reaped, its number cannot become another group's.
std::optional<int> Job::status() {
  if (process_ == 0) return status_;
  siginfo_t ended{};
  if (waitid(P_PID, process_, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0) {
    return std::nullopt;
  }
  kill(-process_, SIGKILL);
  waitpid(std::exchange(process_, 0), &status_.emplace(), 0);
  end();
  return status_;
}

void Job::end() {
  if (process_ == 0) {
    lifeline_.reset();
    remove_tree(input());
    remove_tree(path_ + "/work");
    return;
  }
  const double grace_seconds = role_ == Role::driver ? 10 : 1;
  if (role_ == Role::driver) {
    kill(-process_, SIGTERM);
  } else {
    lifeline_.reset();
  }
  for (const Stopwatch waited; !status(); rest({}, 0.002)) {
    if (waited.seconds() > grace_seconds) kill(-process_, SIGKILL);
  }
}

std::string Job::read(Stream stream, std::uint64_t offset) const {
  std::ifstream file(log(stream));
  file.seekg(static_cast<std::streamoff>(offset));
  if (file.peek() == std::ifstream::traits_type::eof()) return {};
  std::string bytes(chunk_size, '\0');
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

std::string Job::log(Stream stream) const {
  return path_ + (stream == Stream::output ? "/stdout" : "/stderr");
}

}  // namespace hibana::detail::standalone
