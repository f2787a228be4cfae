#include "engine/wire.hpp"

#include <sys/socket.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <vector>

namespace hibana::python {

std::size_t Wire::progress(std::ptrdiff_t result) const {
  if (result > 0) return result;
  if (result == 0 || (errno != EINTR && errno != EAGAIN)) throw Hangup{};
  waiting_();
  return 0;
}

void Wire::send(Message head, std::span<const std::string_view> parts) const {
  std::vector<iovec> all{{&head, sizeof head}};
  for (const std::string_view part : parts) {
    head.size += part.size();
    if (!part.empty()) all.push_back({const_cast<char*>(part.data()), part.size()});
  }
  for (std::span rest(all); !rest.empty();) {
    const msghdr message{.msg_iov = rest.data(),
                         .msg_iovlen = std::min<std::size_t>(rest.size(), IOV_MAX)};
    for (std::size_t sent = progress(sendmsg(socket_, &message, MSG_NOSIGNAL)); sent > 0;) {
      iovec& first = rest.front();
      const std::size_t step = std::min(sent, first.iov_len);
      first = {static_cast<char*>(first.iov_base) + step, first.iov_len - step};
      sent -= step;
      if (first.iov_len == 0) rest = rest.subspan(1);
    }
  }
}

void Wire::receive(std::span<char> bytes) const {
  while (!bytes.empty()) {
    bytes = bytes.subspan(progress(recv(socket_, bytes.data(), bytes.size(), MSG_WAITALL)));
  }
}

Message Wire::receive() const {
  Message head;
  receive({reinterpret_cast<char*>(&head), sizeof head});
  return head;
}

std::string Wire::receive_bytes(const Message& head) const {
  std::string bytes;
  bytes.resize_and_overwrite(head.size, [](char* /*data*/, std::size_t size) { return size; });
  receive(bytes);
  return bytes;
}

}  // namespace hibana::python
