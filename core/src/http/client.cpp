#include "http/client.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <mutex>
#include <new>
#include <utility>

#include "http/transfer.hpp"

namespace hibana::detail::http {

/// Those that no thread is using. Each holds its open connections.
class Client::Handles {
 public:
  using Handle = std::unique_ptr<CURL, void (*)(CURL*)>;

  Handle take() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(owner_, getpid()) != getpid()) {
      // After a fork, the connections are still the parent's to use and to close.
      for (Handle& handle : idle_) std::ignore = handle.release();
      idle_.clear();
    }
    if (idle_.empty()) idle_.emplace_back(curl().create(), curl().destroy);
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    if (!handle) throw std::bad_alloc();
    return handle;
  }

  void give_back(Handle handle) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(handle));
  }

 private:
  std::mutex mutex_;
  std::vector<Handle> idle_;
  pid_t owner_ = getpid();
};

Client::Client(ClientOptions options)
    : options_(std::move(options)), handles_(std::make_unique<Handles>()) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Response Client::send(const Request& request) const { return stream(request, {}); }

Response Client::receive(const Request& request, std::span<char> out) const {
  std::size_t filled = 0;
  Response response = stream(request, [&](std::string_view piece) {
    const std::size_t taken = piece.copy(out.data() + filled, out.size() - filled);
    filled += taken;
    return taken == piece.size();
  });
  response.size = filled;
  return response;
}

Response Client::stream(const Request& request, const Sink& sink) const {
  Handles::Handle handle = handles_->take();
  Response response = transfer(handle.get(), options_, request, sink);
  handles_->give_back(std::move(handle));
  return response;
}

std::string escape(std::string_view text, std::string_view kept) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
  std::string escaped;
  for (const char byte : text) {
    if (plain.contains(byte) || kept.contains(byte)) {
      escaped += byte;
    } else {
      escaped += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
  }
  return escaped;
}

std::string origin_of(std::string_view url) {
  const std::size_t host = url.contains("://") ? url.find("://") + 3 : 0;
  const std::string_view authority = url.substr(host, url.find_first_of("/?#", host) - host);
  return fmt::format("{}{}", url.substr(0, host), authority.substr(authority.rfind('@') + 1));
}

}  // namespace hibana::detail::http
