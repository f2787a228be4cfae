#include "standalone/lease.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "cluster/losses.hpp"
#include "cluster/process.hpp"

namespace hibana::detail::standalone {

Lease::Lease(const std::string& worker, const Access& access, const Take& take)
    : worker_(worker),
      line_(worker, access, take, Line::Redial::never,
            {.heard = [this](const Message& message) { hear(message); },
             .ended =
                 [this](const std::string& cause) {
                   end({fmt::format("the worker {} does not answer ({})", worker_, cause)});
                 }}) {}

Lease::Answer Lease::answer() const {
  const std::scoped_lock lock(mutex_);
  return answer_;
}

std::optional<Loss> Lease::fate() const {
  const std::scoped_lock lock(mutex_);
  return fate_;
}

void Lease::hear(const Message& message) {
  if (const auto* printed = std::get_if<Printed>(&message)) {
    constexpr std::size_t tail = 400;
    const std::string& bytes = printed->bytes;
    std::FILE* stream = printed->stream == Stream::output ? stdout : stderr;
    std::fwrite(bytes.data(), 1, bytes.size(), stream);
    std::fflush(stream);
    if (stream == stderr) last_errors_ = bytes.substr(std::max(bytes.size(), tail) - tail);
  } else if (const auto* refused = std::get_if<Refused>(&message)) {
    settle(Answer::no_room);
    end({fmt::format("the worker {} refused it: {}", worker_, refused->reason)});
  } else if (const auto* ended = std::get_if<Ended>(&message)) {
    end(loss_by_status(exit_status_of(ended->wait_status), "its process on the worker " + worker_,
                       on_one_line(last_errors_)));
  } else {
    settle(Answer::accepted);
  }
}

void Lease::settle(Answer answer) {
  const std::scoped_lock lock(mutex_);
  if (answer_ == Answer::awaited) answer_ = answer;
}

void Lease::end(Loss loss) {
  const std::scoped_lock lock(mutex_);
  if (!fate_) fate_ = std::move(loss);
}

}  // namespace hibana::detail::standalone
