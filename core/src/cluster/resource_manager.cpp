#include "hibana/resource_manager.hpp"

#include <utility>

#include "cluster/staging.hpp"
#include "driver/master.hpp"
#include "hibana/context.hpp"

namespace hibana {
namespace {

thread_local const QueueWatch* newest_watch = nullptr;

}  // namespace

std::optional<std::string> shared_folder(const Context& context) {
  if (!detail::master_of(context.settings()).spans_hosts()) return std::nullopt;
  return detail::staging_root(context.settings());
}

QueueWatch::QueueWatch(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(newest_watch, this)) {}

QueueWatch::~QueueWatch() { newest_watch = outer_; }

void QueueWatch::check() {
  if (newest_watch != nullptr) newest_watch->check_();
}

}  // namespace hibana
