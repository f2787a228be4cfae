#include "standalone/kept_drivers.hpp"

#include <algorithm>

#include "cluster/rest.hpp"
#include "hibana/io/atomic_output.hpp"
#include "standalone/job.hpp"
#include "standalone/request.hpp"
#include "standalone/survey.hpp"

namespace hibana::detail::standalone {

class KeptDriver {
 public:
  KeptDriver(Premises& premises, Claim claim)
      : premises_(premises), claim_(std::move(claim)), job_(premises.folder) {}

  [[nodiscard]] const std::string& id() const { return claim_.id; }
  [[nodiscard]] const Job& job() const { return job_; }

  void enqueue() {
    thread_ = std::jthread([this](const std::stop_token& stop) { tell(run(stop)); });
  }
  void stop() { thread_.request_stop(); }

  [[nodiscard]] News news() const {
    const std::scoped_lock lock(mutex_);
    return news_;
  }

 private:
  News run(const std::stop_token& stop) try {
    Request request(premises_.masters, claim_);
    const Room::Hold hold = wait_for_turn(request, stop);
    if (hold) {
      request.change([](Claim& claim) { claim.started = true; });
      Words environment = current_environment();
      set_variable(environment, secret_variable, premises_.masters.secret_path);
      set_variable(environment, parent_variable, claim_.id);
      set_variable(environment, "HIBANA_DRIVER_HOST", premises_.host);
      job_.start(Job::Role::driver, {premises_.command, "node", "--archive", job_.input()},
                 std::move(environment));
      tell({.state = ApplicationState::running});
      while (!job_.status() && rest(stop, 0.05)) {
      }
    }
    job_.end();
    return {.exit_status = job_.status().transform(exit_status_of)};
  } catch (const std::exception& error) {
    job_.end();
    return {.text = error.what()};
  }

  /// Null if it is stopped first.
  Room::Hold wait_for_turn(Request& request, const std::stop_token& stop) {
    while (rest(stop, 0.05)) {
      if (const auto wait = request.news_of_wait()) {
        tell({.state = ApplicationState::queued, .text = *wait});
      }
      const Slot slot = request.claim().slots.at(driver_slot);
      if (slot.worker.empty()) continue;
      if (auto hold = premises_.room.take({claim_.id, driver_slot}, slot.share)) return hold;
    }
    return {};
  }

  void tell(News news) {
    const std::scoped_lock lock(mutex_);
    news_ = std::move(news);
  }

  Premises& premises_;
  Claim claim_;
  Job job_;
  mutable std::mutex mutex_;
  News news_{.state = ApplicationState::queued};
  std::jthread thread_;
};

void KeptDrivers::keep(const Claim& claim, Connection& connection) {
  const auto driver = std::make_shared<KeptDriver>(premises_, claim);
  OutputFile bundle(driver->job().input());
  for (bool whole = false; !whole;) {
    const auto piece = receive<Bytes>(connection);
    if (!piece) return;
    bundle.write(piece->bytes);
    whole = piece->bytes.empty();
  }
  bundle.close();
  driver->enqueue();
  {
    constexpr int most_unfetched = 500;
    const auto ended = [](const auto& one) { return one->news().state == ApplicationState::lost; };
    const std::scoped_lock lock(mutex_);
    drivers_.push_back(driver);
    if (std::ranges::count_if(drivers_, ended) > most_unfetched) {
      drivers_.erase(std::ranges::find_if(drivers_, ended));
    }
  }
  send(connection, Accepted{});
}

News KeptDrivers::answer(const Query& query) {
  std::shared_ptr<KeptDriver> driver;  // It may be the last, and must then go outside the lock.
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(drivers_, query.id, &KeptDriver::id);
  if (found == drivers_.end()) return {};
  driver = *found;
  if (query.verb == Query::Verb::read)
    return {.text = driver->job().read(query.stream, query.offset)};
  if (query.verb == Query::Verb::stop) driver->stop();
  if (query.verb == Query::Verb::forget) drivers_.erase(found);
  return driver->news();
}

}  // namespace hibana::detail::standalone
