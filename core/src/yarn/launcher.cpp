// The driver's calls only change a table. A thread of the launcher's own tells the application
// master of those changes, and enters what it hears.

#include "yarn/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <exception>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "hibana/stopwatch.hpp"
#include "rpc/address.hpp"
#include "yarn/line_server.hpp"
#include "yarn/protocol.hpp"
#include "yarn/tenancy.hpp"

namespace hibana::detail::yarn {
namespace {

using namespace std::chrono_literals;

/// A node may be slow to fetch the bundle.
constexpr double seconds_to_launch = 120;
constexpr double seconds_before_notice = 15;

class ContainerLauncher final : public Launcher {
 public:
  ContainerLauncher(const Settings& settings, const Master& master, const std::string& staging,
                    FunctionRef<void(std::string)> notify)
      : notify_(notify),
        host_(settings.driver_host.empty() ? this_host() : settings.driver_host),
        access_(new_network_access(settings.heartbeat_timeout)),
        server_(host_, access_),
        tenancy_(make_tenancy(settings, master, Bundle::in(staging),
                              invitation_to(host_, server_.port(), access_))),
        first_order_(order_of_executors({master.cores, master.memory}, tenancy_->bundle())),
        thread_([this](const std::stop_token& stop) { keep_in_touch(stop); }) {}

  ~ContainerLauncher() override {
    failed_ = std::uncaught_exceptions() > 0;
    thread_.request_stop();
    server_.interrupt();
  }

  void start(const Ticket& ticket) override {
    const std::scoped_lock lock(mutex_);
    executors_[ticket.config.id] = {.order = order_to_start(ticket), .fate = end_};
    server_.interrupt();
  }

  void stop(ExecutorId executor) override {
    const std::scoped_lock lock(mutex_);
    if (executors_.at(executor).ordered) stops_ += order_to_stop(executor);
    executors_.erase(executor);
    server_.interrupt();
  }

  void tidy() override {}

  std::optional<Loss> fate(ExecutorId executor) override {
    const std::scoped_lock lock(mutex_);
    return executors_.at(executor).fate;
  }

  bool queued(ExecutorId executor) override {
    const std::scoped_lock lock(mutex_);
    const Executor& known = executors_.at(executor);
    return known.place.empty() || known.since.seconds() < seconds_to_launch;
  }

  [[nodiscard]] double seconds_to_learn_fate() const override { return 4; }

 private:
  struct Executor {
    std::string order;
    bool ordered = false;  // Of the present master.
    std::string place;
    Stopwatch since;  // It was ordered, and then placed.
    std::optional<Loss> fate;
  };

  // YARN starts another master if one is lost, and that one calls too.
  void keep_in_touch(const std::stop_token& stop) {
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
    while (await_master(stop)) {
      server_.send(first_order_);
      while (server_.connected() && !stop.stop_requested()) {
        server_.send(take_orders());
        if (const auto line = server_.receive(1s)) enter(read_news(*line));
        if (is_kept_waiting()) say_once("waiting for YARN to find room for executors");
      }
      if (server_.connected()) return dismiss_master();
      lose_master();
    }
  }

  // The resource manager serves everyone, and is asked ever more seldom.
  bool await_master(const std::stop_token& stop) {
    const Stopwatch waited;
    for (Stopwatch since_asked; !stop.stop_requested();) {
      if (server_.accept(500ms)) return true;
      if (since_asked.seconds() < std::min(0.5 + waited.seconds() / 10, 10.0)) continue;
      since_asked = {};
      const Standing standing = tenancy_->standing();
      if (standing.ended) {
        give_up({standing.text});
        break;
      }
      say_once(standing.text);
    }
    return false;
  }

  // To hang up with news unread could lose the order.
  void dismiss_master() {
    server_.send(order_to_end(!failed_));
    for (const Stopwatch waited; server_.connected() && waited.seconds() < 10;) server_.receive(1s);
    if (!server_.connected()) tenancy_->await_end();
  }

  std::string take_orders() {
    const std::scoped_lock lock(mutex_);
    std::string orders = std::exchange(stops_, {});
    for (auto& [id, executor] : executors_) {
      if (executor.fate || std::exchange(executor.ordered, true)) continue;
      orders += executor.order;
      executor.since = {};
    }
    return orders;
  }

  void enter(const News& news) {
    const std::scoped_lock lock(mutex_);
    const auto found = executors_.find(news.executor);
    if (found == executors_.end()) return;
    Executor& executor = found->second;
    if (news.ended) {
      executor.fate = loss_of(news, executor.place);
    } else {
      executor.place = news.text;
      executor.since = {};
    }
  }

  bool is_kept_waiting() {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(executors_, [](const auto& entry) {
      const Executor& executor = entry.second;
      return executor.place.empty() && executor.since.seconds() > seconds_before_notice;
    });
  }

  void lose_master() {
    const std::scoped_lock lock(mutex_);
    stops_.clear();
    for (auto& [id, executor] : executors_) {
      const bool placed = std::exchange(executor.ordered, false) && !executor.place.empty();
      if (placed && !executor.fate) executor.fate = {"its YARN application master was lost"};
    }
  }

  void give_up(const Loss& end) {
    const std::scoped_lock lock(mutex_);
    end_ = end;
    for (auto& [id, executor] : executors_) executor.fate = end;
  }

  void say_once(const std::string& text) {
    if (!text.empty() && said_.insert(text).second) notify_(text);
  }

  FunctionRef<void(std::string)> notify_;
  std::set<std::string> said_;
  std::string host_;
  Access access_;
  LineServer server_;
  std::unique_ptr<Tenancy> tenancy_;
  std::string first_order_;
  std::atomic<bool> failed_ = false;

  std::mutex mutex_;
  std::map<ExecutorId, Executor> executors_;
  std::string stops_;
  std::optional<Loss> end_;  // Once the application has ended.

  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(const Settings& settings, const Master& master,
                                        const std::string& staging,
                                        FunctionRef<void(std::string)> notify) {
  return std::make_unique<ContainerLauncher>(settings, master, staging, notify);
}

}  // namespace hibana::detail::yarn
