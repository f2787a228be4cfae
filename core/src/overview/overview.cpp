#include "hibana/overview.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <utility>

#include "overview/account.hpp"

namespace hibana {
namespace {

/// A run that is going on is older than its latest event.
double age_of(const RunTotals& totals) {
  if (totals.state != RunState::running || totals.time == 0) return totals.seconds;
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return std::max(totals.seconds, now.count() - totals.time);
}

}  // namespace

std::string_view name_of(RunState state) {
  constexpr std::array names = {"running", "finished", "failed", "crashed"};
  return names.at(std::to_underlying(state));
}

struct Overview::Shared {
  std::mutex mutex;
  detail::overview::Account account;
  std::uint64_t changes = 0;
};

Overview::Overview() : shared_(std::make_unique<Shared>()) {}

Overview::~Overview() = default;

void Overview::hear(const Event& event) {
  const std::scoped_lock lock(shared_->mutex);
  ++shared_->changes;
  fold(shared_->account, event);
}

void Overview::hear_no_more() {
  const std::scoped_lock lock(shared_->mutex);
  RunState& state = shared_->account.totals.state;
  if (state != RunState::running) return;
  state = RunState::crashed;
  ++shared_->changes;
}

RunTotals Overview::totals() const {
  const std::scoped_lock lock(shared_->mutex);
  RunTotals totals = shared_->account.totals;
  for (const auto& [number, row] : shared_->account.executors.rows()) {
    totals.executors.push_back(row.totals);
  }
  return totals;
}

// Listeners wait only while the account is copied, and not while it is written out.
std::string Overview::json(std::string_view revision) const {
  std::unique_lock lock(shared_->mutex);
  const std::string latest = std::to_string(shared_->changes);
  const double now = age_of(shared_->account.totals);
  if (revision == latest) return R"({"unchanged":true,"now":)" + std::to_string(now) + "}";
  const detail::overview::Account copy = shared_->account;
  lock.unlock();
  return to_json(copy, latest, now);
}

}  // namespace hibana
