#include "driver/shown_settings.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

#include "cluster/staging.hpp"
#include "driver/machine.hpp"
#include "driver/master.hpp"
#include "hibana/ascii.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

constexpr std::string_view mask = "(hidden)";

bool speaks_of_secrets(const std::string& text) {
  constexpr std::array words{"secret", "pass", "token", "key", "credential", "--export"};
  const std::string lower = in_lower_case(text);
  return std::ranges::any_of(words, [&](const char* word) { return lower.contains(word); });
}

/// A password may hold any character, so all up to the last `@` goes. A query may be a signature.
std::string masked(const std::string& key, std::string value) {
  if (speaks_of_secrets(key)) return std::string(mask);
  if (const std::size_t scheme = value.find("://");
      scheme != value.npos || key.ends_with("endpoint")) {
    const std::size_t host = scheme != value.npos ? scheme + 3 : 0;
    const std::size_t query = value.find('?', host);
    const std::size_t at = value.rfind('@');
    const bool has_user = at != value.npos && at >= host;
    if (has_user && query < at) return value.substr(0, host).append(mask);
    if (query != value.npos) value.replace(query + 1, value.npos, mask);
    if (has_user) value.replace(host, at - host, mask);
  }
  return value.contains('=') && speaks_of_secrets(value) ? std::string(mask) : value;
}

std::string as_size(std::uint64_t bytes) {
  if (bytes % (1U << 30U) == 0) return fmt::format("{}g", bytes >> 30U);
  return fmt::format("{}m", bytes < (1U << 20U) ? static_cast<double>(bytes) / 0x1p20
                                                : static_cast<double>(bytes >> 20U));
}

std::string as_time(double seconds) { return fmt::format("{}s", seconds); }

/// Makes the folder if there is none. Says whether we may write there, and no other user could
/// swap what we write.
bool claim_log_folder(const std::string& path) {
  mkdir(path.c_str(), S_IRWXU);
  struct stat facts{};
  if (lstat(path.c_str(), &facts) != 0 || !S_ISDIR(facts.st_mode)) return false;
  const bool shared = (facts.st_mode & (S_IWGRP | S_IWOTH)) != 0;
  return (facts.st_uid == geteuid() || facts.st_uid == 0) &&
         (!shared || (facts.st_mode & S_ISVTX) != 0) && access(path.c_str(), W_OK | X_OK) == 0;
}

std::string default_log_folder() {
  std::string usual = temporary_root() + "/spark-events";
  if (claim_log_folder(usual)) return usual;
  std::string own = fmt::format("{}-{}", usual, geteuid());
  if (claim_log_folder(own)) return own;
  throw InputError(fmt::format(
      "cannot start an event log: neither {} nor {} can be a folder of your own; choose one with "
      "spark.eventLog.dir, or set spark.eventLog.enabled=false",
      usual, own));
}

/// A key that is left to each job, or has no meaning on this master, has an empty value.
std::map<std::string, std::string> values_of(const Settings& settings) {
  using fmt::to_string;
  const Master master = master_of(settings);
  const std::uint64_t memory = master.processes > 0 ? master.memory : settings.executor_memory;
  const bool dynamic = master.ceiling > 0;
  return {
      {"hibana.app.name", settings.name},
      {"hibana.checkpoint.dir", settings.checkpoint_dir},
      {"hibana.checkpoint.interval", as_time(settings.checkpoint_interval)},
      {"hibana.driver.host", settings.driver_host},
      {"hibana.dynamic.enabled", to_string(dynamic)},
      {"hibana.dynamic.idle", dynamic ? as_time(settings.idle_timeout) : ""},
      {"hibana.dynamic.max", dynamic ? to_string(master.ceiling) : ""},
      {"hibana.dynamic.min", dynamic ? to_string(settings.min_executors) : ""},
      {"hibana.events.dir", event_folder_of(settings)},
      {"hibana.executor.cores", to_string(master.cores)},
      {"hibana.executor.instances", to_string(std::max(master.processes, 1))},
      {"hibana.executor.memory", as_size(memory > 0 ? memory : machine_memory())},
      {"hibana.heartbeat.timeout", as_time(settings.heartbeat_timeout)},
      {"hibana.local.dir", settings.local_dir},
      {"hibana.master", settings.master},
      {"hibana.partitions", settings.partitions > 0 ? to_string(settings.partitions) : ""},
      {"hibana.progress", to_string(settings.progress)},
      {"hibana.queue", settings.queue},
      {"hibana.result.limit", as_size(result_limit_of(settings))},
      {"hibana.slurm.options", settings.slurm_options},
      {"hibana.speculation", to_string(settings.speculation)},
      {"hibana.staging.dir", settings.staging_dir},
      {"hibana.task.attempts",
       to_string(settings.task_attempts > 0 ? settings.task_attempts : master.attempts)},
      {"hibana.ui.enabled", to_string(settings.ui)},
      {"hibana.ui.port", settings.ui ? to_string(settings.ui_port) : ""},
  };
}

}  // namespace

std::vector<Property> shown_settings(const Settings& settings) {
  auto values = values_of(settings);
  values.insert(settings.services.begin(), settings.services.end());
  std::vector<Property> shown;
  for (auto& [key, value] : values) {
    if (!value.empty()) shown.emplace_back(key, masked(key, std::move(value)));
  }
  return shown;
}

std::string event_folder_of(const Settings& settings) {
  if (!settings.events_dir.empty() || settings.service("hibana.events.spark.enabled") != "true") {
    return settings.events_dir;
  }
  const std::string given = settings.service("hibana.events.spark.dir");
  return given.empty() ? default_log_folder() : given;
}

}  // namespace hibana::detail
