#include "cluster/manager.hpp"

#include <fmt/format.h>

#include <array>
#include <ranges>

#include "hibana/errors.hpp"
#include "kubernetes/manager.hpp"
#include "slurm/manager.hpp"
#include "standalone/manager.hpp"
#include "yarn/manager.hpp"

namespace hibana::detail {
namespace {

auto managers() {
  return std::array{
      &slurm::manager(),
      &standalone::manager(),
      &kubernetes::manager(),
      &yarn::manager(),
  };
}

}  // namespace

const ResourceManager* manager_of(std::string_view url) {
  for (const ResourceManager* manager : managers()) {
    const std::string_view form = manager->url_form();
    const std::size_t scheme = form.find("://");
    if (scheme == form.npos ? url == form : url.starts_with(form.substr(0, scheme + 3))) {
      return manager;
    }
  }
  return nullptr;
}

const ResourceManager& manager_named(const std::string& name) {
  for (const ResourceManager* manager : managers()) {
    if (manager->name() == name) return *manager;
  }
  throw InputError(fmt::format("this release knows no kind of cluster named \"{}\"", name));
}

std::string manager_urls() {
  return fmt::format(
      "{}", fmt::join(managers() | std::views::transform(&ResourceManager::url_form), ", "));
}

}  // namespace hibana::detail
