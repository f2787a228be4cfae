#include "serving/loopback_server.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <list>
#include <utility>
#include <vector>

#include "hibana/stopwatch.hpp"

namespace hibana::detail {
namespace {

constexpr std::size_t most_clients = 64;
constexpr double longest_visit = 60;

/// -1 if it cannot. SO_REUSEADDR only passes over closed connections: two cannot listen at once.
int listen_at(int port) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (listener < 0) return -1;
  const int yes = 1;
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(port)),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
      listen(listener, most_clients) == 0) {
    return listener;
  }
  const int error = errno;
  close(listener);
  errno = error;
  return -1;
}

int listen_from(int first) {
  constexpr int most_tries = 100;
  for (int port = first; port > 0 && port <= UINT16_MAX && port - first < most_tries; ++port) {
    if (const int listener = listen_at(port); listener >= 0) return listener;
  }
  return listen_at(0);
}

/// It is heard, then answered, and then heard out, since closing on unread bytes would reset the
/// connection and could lose the answer.
class Client {
 public:
  explicit Client(int socket) : socket_(socket, {}) {}

  [[nodiscard]] pollfd interest() const {
    return {.fd = socket_.get(), .events = static_cast<short>(sending() ? POLLOUT : POLLIN)};
  }
  [[nodiscard]] bool overdue() const { return age_.seconds() > longest_visit; }

  /// Returns whether there is more to do.
  bool attend(const LoopbackServer::Responder& responder) {
    const ssize_t count = sending() ? send_some() : receive_some(responder);
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
  }

 private:
  [[nodiscard]] bool sending() const { return answer_ && sent_ < answer_->size(); }

  ssize_t receive_some(const LoopbackServer::Responder& responder) {
    std::array<char, 8192> piece{};
    const ssize_t count = recv(socket_.get(), piece.data(), piece.size(), 0);
    if (count <= 0 || answer_) return count;
    answer_ = responder(received_.append(piece.data(), static_cast<std::size_t>(count)));
    if (answer_) age_ = {};
    return count;
  }

  ssize_t send_some() {
    const std::string_view rest = std::string_view(*answer_).substr(sent_);
    const ssize_t count = send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count > 0) sent_ += static_cast<std::size_t>(count);
    if (!sending()) shutdown(socket_.get(), SHUT_WR);
    return count;
  }

  Descriptor socket_;
  Stopwatch age_;
  std::string received_;
  std::optional<std::string> answer_;
  std::size_t sent_ = 0;
};

}  // namespace

LoopbackServer::LoopbackServer(int port, Responder responder)
    : responder_(std::move(responder)),
      listener_(listen_from(port), "cannot listen on loopback"),
      bell_(eventfd(0, EFD_CLOEXEC), "eventfd"),
      thread_([this] { serve(); }) {}

LoopbackServer::~LoopbackServer() {
  eventfd_write(bell_.get(), 1);
  thread_.join();
  shutdown(listener_.get(), SHUT_RDWR);  // A process that was forked may hold a copy.
}

int LoopbackServer::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

void LoopbackServer::serve() const {
  std::list<Client> clients;  // Oldest first.
  for (bool starved = false;;) {
    // With no descriptor left for a caller, the listener would be ready again at once.
    std::vector<pollfd> watched{{.fd = bell_.get(), .events = POLLIN},
                                {.fd = starved ? -1 : listener_.get(), .events = POLLIN}};
    for (const Client& client : clients) watched.push_back(client.interest());
    poll(watched.data(), watched.size(), clients.empty() && !starved ? -1 : 1000);
    if (watched[0].revents != 0) return;

    auto client = clients.begin();
    for (std::size_t i = 2; i < watched.size(); ++i) {
      bool stays = false;
      try {
        stays = (watched[i].revents == 0 || client->attend(responder_)) && !client->overdue();
      } catch (const std::exception&) {  // Such as no memory for an answer. The job goes on.
      }
      client = stays ? std::next(client) : clients.erase(client);
    }

    starved = false;
    if (watched[1].revents == 0) continue;
    const int socket = accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
    starved = socket < 0 && errno != EAGAIN && errno != ECONNABORTED;
    if (socket >= 0) clients.emplace_back(socket);
    if (clients.size() > most_clients) clients.pop_front();
  }
}

}  // namespace hibana::detail
