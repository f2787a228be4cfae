#include "hibana/resource_manager.hpp"

#include <utility>

#include "cluster/manager.hpp"
#include "cluster/staging.hpp"
#include "driver/driver.hpp"
#include "hibana/context.hpp"

namespace hibana {
namespace {

thread_local const QueueWatch* newest_watch = nullptr;

}  // namespace

std::optional<std::string> shared_folder(const Context& context) {
  const detail::ResourceManager* manager = detail::master_of(context.settings()).manager;
  if (manager == nullptr) return std::nullopt;
  if (!manager->shares_files()) return context.driver()->temporary_folder();
  return detail::staging_root(context.settings());
}

QueueWatch::QueueWatch(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(newest_watch, this)) {}

QueueWatch::~QueueWatch() { newest_watch = outer_; }

void QueueWatch::check() {
  if (newest_watch != nullptr) newest_watch->check_();
}

}  // namespace hibana
