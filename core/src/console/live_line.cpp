#include "console/live_line.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>
#include <utility>

#include "hibana/io/escape.hpp"
#include "io/utf8.hpp"

namespace hibana::detail {
namespace {

constexpr const char* erase_rest = "\x1b[K";

/// As much of the text as fits, up to a comma if there is one.
std::string_view fitted(std::string_view text, int columns) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t taken = text.size() - rest.size();
    columns -= utf8proc_charwidth(static_cast<utf8proc_int32_t>(take_character(rest).code));
    if (columns < 0) return text.substr(0, std::min(text.rfind(", ", taken), taken));
  }
  return text;
}

std::string bar(double fraction) {
  constexpr std::size_t cells = 10;
  const auto full = static_cast<std::size_t>(fraction * cells);
  return '[' + std::string(full, '#') + std::string(cells - full, '.') + "] ";
}

}  // namespace

// The signal is blocked on this thread alone: what it does to the program's own writes is the
// program's affair.
void write_fully(int descriptor, std::string_view text) {
  sigset_t broken_pipe;
  sigset_t before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  while (!text.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, text.data(), text.size()));
    if (count < 0 && errno == EPIPE) {
      const timespec no_wait{};
      TEMP_FAILURE_RETRY(sigtimedwait(&broken_pipe, nullptr, &no_wait));
    }
    if (count <= 0) break;
    text.remove_prefix(count);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

bool LiveLine::possible() const {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor_) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool LiveLine::is_ours() const {
  const pid_t foreground = tcgetpgrp(descriptor_);  // None if it is another session's.
  termios modes{};
  return (foreground <= 0 || foreground == getpgrp()) && tcgetattr(descriptor_, &modes) == 0 &&
         (modes.c_lflag & ICANON) != 0;
}

void LiveLine::draw(std::string_view text, std::optional<double> fraction) {
  constexpr int usual_width = 80;
  if (!is_ours()) {
    drawn_ = false;
    return;
  }
  if (pollfd room{.fd = descriptor_, .events = POLLOUT}; poll(&room, 1, 0) != 1) return;
  winsize size{};
  ioctl(descriptor_, TIOCGWINSZ, &size);
  const int width = size.ws_col > 0 ? size.ws_col : usual_width;
  const std::string line =
      (fraction && width >= usual_width ? bar(*fraction) : "") + escape_for_terminal(text);
  // A character in the last column would make some terminals start a new line.
  write_fully(descriptor_, '\r' + std::string(fitted(line, width - 1)) + erase_rest);
  drawn_ = true;
}

void LiveLine::erase() {
  if (std::exchange(drawn_, false) && is_ours()) {
    write_fully(descriptor_, std::string("\r") + erase_rest);
  }
}

}  // namespace hibana::detail
