#include "cluster/losses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace hibana::detail {

Loss loss_by_signal(int signal) {
  return {fmt::format("its process was ended by signal {} ({})", signal, strsignal(signal)),
          !std::ranges::contains(std::array{SIGKILL, SIGTERM, SIGINT, SIGHUP}, signal)};
}

Loss loss_by_status(int status, const std::string& what, const std::string& last_words) {
  if (status == 0) return {"it lost touch with the driver"};
  if (status > 128 && status < 128 + NSIG) return loss_by_signal(status - 128);
  return {fmt::format("{} ended with status {}{}{}", what, status, last_words.empty() ? "" : ": ",
                      last_words),
          true};
}

}  // namespace hibana::detail
