#include "yarn/line_server.hpp"

#include <netdb.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <utility>

#include "cluster/secret.hpp"
#include "rpc/address.hpp"

namespace hibana::detail::yarn {
namespace {

template <class T>
void set_option(int socket, int level, int name, T value) {
  setsockopt(socket, level, name, &value, sizeof value);
}

/// -1 if it cannot.
int listen_at(const std::string& ip_address) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(ip_address.c_str(), "0", &hints, &found) != 0) return -1;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> place(found, freeaddrinfo);
  const int listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (listener < 0) return -1;
  set_option(listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (bind(listener, place->ai_addr, place->ai_addrlen) == 0 && ::listen(listener, 8) == 0) {
    return listener;
  }
  close(listener);
  return -1;
}

int listen_for(const std::string& host) {
  if (is_ip_address(host)) return listen_at(host);
  const int both_versions = listen_at("::");
  return both_versions >= 0 ? both_versions : listen_at("0.0.0.0");
}

template <class T>
auto from_pem(const std::string& text, T* (*read)(BIO*, T**, pem_password_cb*, void*),
              void (*free)(T*)) {
  const std::unique_ptr<BIO, int (*)(BIO*)> in(BIO_new_mem_buf(text.c_str(), -1), BIO_free);
  return std::unique_ptr<T, void (*)(T*)>(read(in.get(), nullptr, nullptr, nullptr), free);
}

}  // namespace

struct LineServer::Caller {
  Descriptor socket;
  std::unique_ptr<SSL, void (*)(SSL*)> tls;
  std::string unread;

  /// One record at most, whole, so that the socket shows whether there is more.
  bool read_more() {
    std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record{};
    std::size_t size = 0;
    if (SSL_read_ex(tls.get(), record.data(), record.size(), &size) != 1) return false;
    unread.append(record.data(), size);
    return true;
  }

  std::optional<std::string> next_line() {
    const std::size_t end = unread.find('\n');
    if (end == std::string::npos) return std::nullopt;
    std::string line = unread.substr(0, end);
    unread.erase(0, end + 1);
    return line;
  }
};

LineServer::LineServer(const std::string& host, Access access)
    : access_(std::move(access)),
      context_(SSL_CTX_new(TLS_server_method()), SSL_CTX_free),
      listener_(listen_for(host), "cannot listen on " + host),
      bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd") {
  const auto certificate = from_pem(access_.certificate, PEM_read_bio_X509, X509_free);
  const auto key = from_pem(access_.private_key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!context_ || SSL_CTX_set_min_proto_version(context_.get(), TLS1_3_VERSION) != 1 ||
      SSL_CTX_use_certificate(context_.get(), certificate.get()) != 1 ||
      SSL_CTX_use_PrivateKey(context_.get(), key.get()) != 1) {
    throw JobError("OpenSSL cannot serve TLS 1.3, which YARN's application master needs");
  }
  SSL_CTX_set_num_tickets(context_.get(), 0);
}

LineServer::~LineServer() = default;

int LineServer::port() const {
  sockaddr_in6 address{};  // An IPv4 address has its port in the same place.
  socklen_t size = sizeof address;
  getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

bool LineServer::accept(Wait wait) {
  if (!await(listener_.get(), wait)) return false;
  const int socket = accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC);
  if (socket < 0) return false;
  std::unique_ptr<Caller> caller(
      new Caller{.socket = {socket, {}}, .tls = {SSL_new(context_.get()), SSL_free}});
  if (caller->tls && admit(*caller)) caller_ = std::move(caller);
  ERR_clear_error();
  return connected();
}

bool LineServer::admit(Caller& caller) const {
  const int socket = caller.socket.get();
  const auto wait_at_most = [&](int seconds) {
    set_option(socket, SOL_SOCKET, SO_RCVTIMEO, timeval{.tv_sec = seconds});
    set_option(socket, SOL_SOCKET, SO_SNDTIMEO, timeval{.tv_sec = seconds});
  };
  wait_at_most(8);  // A silent stranger must not keep the application master out for long.
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);  // Its machine may die without a word.
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 10);

  if (SSL_set_fd(caller.tls.get(), socket) != 1 || SSL_accept(caller.tls.get()) != 1) return false;
  while (caller.unread.size() <= access_.secret.size()) {
    if (caller.unread.contains('\n') || !caller.read_more()) return false;
  }
  wait_at_most(30);
  return same_secret(caller.next_line().value_or(""), access_.secret);
}

std::optional<std::string> LineServer::receive(Wait wait) {
  while (connected()) {
    if (auto line = caller_->next_line()) return line;
    if (!await(caller_->socket.get(), wait)) break;
    if (!caller_->read_more()) caller_.reset();
  }
  return std::nullopt;
}

void LineServer::send(std::string_view lines) {
  std::size_t sent = 0;
  if (!connected() || lines.empty()) return;
  if (SSL_write_ex(caller_->tls.get(), lines.data(), lines.size(), &sent) != 1) caller_.reset();
}

void LineServer::interrupt() const { eventfd_write(bell_.get(), 1); }

bool LineServer::await(int socket, Wait wait) const {
  std::array<pollfd, 2> watched{
      {{.fd = socket, .events = POLLIN}, {.fd = bell_.get(), .events = POLLIN}}};
  poll(watched.data(), watched.size(), static_cast<int>(wait.count()));
  if (watched[0].revents != 0) return true;
  eventfd_t rings = 0;
  eventfd_read(bell_.get(), &rings);
  return false;
}

}  // namespace hibana::detail::yarn
