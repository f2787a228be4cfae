#include "driver/master.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>
#include <string>
#include <vector>

#include "cluster/manager.hpp"
#include "driver/machine.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

/// The positive numbers of `name[1,2,3]`, or none if the URL has any other form.
std::vector<int> numbers_in(std::string_view url, std::string_view opening) {
  if (!url.starts_with(opening) || !url.ends_with(']')) return {};
  std::vector<int> numbers;
  for (const auto part :
       url.substr(opening.size(), url.size() - opening.size() - 1) | std::views::split(',')) {
    const std::string_view text(part);
    const auto [end, error] = std::from_chars(text.begin(), text.end(), numbers.emplace_back());
    if (error != std::errc() || end != text.end() || numbers.back() <= 0) return {};
  }
  return numbers;
}

/// With no maximum, the executors that the master would have had are the most. A maximum is only a
/// bound, so one past the limit is no error.
void make_elastic(Master& master, const Settings& settings) {
  const int fewest = settings.min_executors;
  const int most = settings.max_executors;
  if (fewest < 0 || most < 0 || !(settings.idle_timeout >= 0)) {
    throw InputError("min_executors, max_executors and idle_timeout cannot be negative");
  }
  if (most > 0 && most < fewest) {
    throw InputError(fmt::format(
        "hibana.dynamic.min is {}, which is more than hibana.dynamic.max, {}", fewest, most));
  }
  master.ceiling = std::min(most > 0 ? most : std::max(master.processes, fewest), most_executors);
  master.processes =
      std::max({most > 0 ? std::min(settings.executors, master.ceiling) : 0, fewest, 1});
}

}  // namespace

Master master_of(const Settings& settings) {
  constexpr int most_cores = 1024;
  const std::string& url = settings.master;
  std::string compact = url;
  std::erase(compact, ' ');

  if (compact == "local") return {.cores = 1};
  if (compact.starts_with("local[*]") || compact.starts_with("local[*,")) {
    compact.replace(compact.find('*'), 1, std::to_string(std::min(machine_cores(), most_cores)));
  }

  Master master;
  if (const auto local = numbers_in(compact, "local["); local.size() == 1 || local.size() == 2) {
    master = {.cores = local[0], .attempts = local.size() == 2 ? local[1] : 1};
  } else if (const auto cluster = numbers_in(compact, "local-cluster["); cluster.size() == 3) {
    master = {.processes = cluster[0],
              .cores = cluster[1],
              .memory = std::uint64_t{1 << 20} * cluster[2],
              .attempts = 4};
  } else if (const auto* manager = manager_of(compact); manager || compact == "local-cluster") {
    master = {.manager = manager,
              .processes = settings.executors > 0 ? settings.executors : 2,
              .cores = std::max(settings.executor_cores, 1),
              .memory = settings.executor_memory > 0 ? settings.executor_memory : 1U << 30U,
              .attempts = 4};
  } else {
    throw InputError(
        fmt::format("master \"{}\" is none of local[N], local[*], local[N,ATTEMPTS], "
                    "local-cluster[EXECUTORS,CORES,MB], {}, with numbers from 1 up",
                    url, manager_urls()));
  }
  if (settings.dynamic_allocation && master.processes > 0) make_elastic(master, settings);
  if (master.cores > most_cores || master.processes > most_executors) {
    throw InputError(
        fmt::format("master \"{}\" is past the limit of {} executors with {} cores each", url,
                    most_executors, most_cores));
  }
  return master;
}

}  // namespace hibana::detail
