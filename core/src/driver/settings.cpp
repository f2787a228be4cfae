#include "hibana/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <optional>
#include <utility>

#include "driver/master.hpp"
#include "hibana/errors.hpp"
#include "hibana/setting_keys.hpp"
#include "hibana/text.hpp"

namespace hibana {
namespace {

using Units = std::initializer_list<std::pair<std::string_view, double>>;

/// A number from 0 up, times the unit that follows it in either case.
std::optional<double> quantity(std::string_view text, Units units) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || !(number >= 0 && number < 1e15)) return std::nullopt;
  const auto same = [](char given, char known) {
    return std::tolower(static_cast<unsigned char>(given)) == known;
  };
  for (const auto& [unit, factor] : units) {
    if (std::ranges::equal(std::string_view(end, text.end()), unit, same)) return number * factor;
  }
  return std::nullopt;
}

/// 0 if the text is no size.
std::uint64_t bytes_of(std::string_view text) {
  const auto bytes = quantity(text, {{"k", 0x1p10}, {"m", 0x1p20}, {"g", 0x1p30}, {"t", 0x1p40}});
  return static_cast<std::uint64_t>(std::min(bytes.value_or(0), 0x1p62));
}

std::optional<double> seconds_in(std::string_view text) {
  return quantity(text, {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}});
}

template <std::string Settings::* Field>
bool set_text(Settings& settings, std::string_view value) {
  return !(settings.*Field = value).empty();
}

template <bool Settings::* Field>
bool set_switch(Settings& settings, std::string_view value) {
  settings.*Field = value == "true";
  return settings.*Field || value == "false";
}

template <double Settings::* Field>
bool set_time(Settings& settings, std::string_view value) {
  const auto seconds = seconds_in(value);
  settings.*Field = seconds.value_or(0);
  return seconds.has_value();
}

template <int Settings::* Field, int Most = std::numeric_limits<int>::max(), int Least = 1>
bool set_count(Settings& settings, std::string_view value) {
  int& count = settings.*Field;
  const auto [end, error] = std::from_chars(value.begin(), value.end(), count);
  return error == std::errc() && end == value.end() && count >= Least && count <= Most;
}

struct Key {
  std::string_view name;
  std::string_view form;
  /// Null for one of `Settings::services`, which takes any text.
  bool (*set)(Settings&, std::string_view) = nullptr;
};

constexpr std::array keys{
    Key{"hibana.master", "a URL", set_text<&Settings::master>},
    Key{"hibana.partitions", "a whole number from 1 up", set_count<&Settings::partitions>},
    Key{"hibana.executor.memory", "a size such as 512m or 4g",
        [](Settings& settings, std::string_view value) {
          return (settings.executor_memory = bytes_of(value)) > 0;
        }},
    Key{"hibana.checkpoint.dir", "a folder", set_text<&Settings::checkpoint_dir>},
    Key{"hibana.checkpoint.interval", "a time such as 500ms, 30s or 5m",
        set_time<&Settings::checkpoint_interval>},
    Key{"hibana.local.dir", "a folder", set_text<&Settings::local_dir>},
    Key{"hibana.result.limit", "a size such as 512m or 4g",
        [](Settings& settings, std::string_view value) {
          return (settings.result_limit = bytes_of(value)) > 0;
        }},
    Key{"hibana.task.attempts", "a whole number from 1 to 1000",
        set_count<&Settings::task_attempts, 1000>},
    Key{"hibana.heartbeat.timeout", "a time from 100ms up, such as 10s or 2m",
        [](Settings& settings, std::string_view value) {
          settings.heartbeat_timeout = seconds_in(value).value_or(0);
          return settings.heartbeat_timeout >= 0.1;
        }},
    Key{"hibana.progress", "true or false", set_switch<&Settings::progress>},
    Key{"hibana.speculation", "true or false", set_switch<&Settings::speculation>},
    Key{"hibana.dynamic.enabled", "true or false", set_switch<&Settings::dynamic_allocation>},
    Key{"hibana.dynamic.min", "a whole number from 0 to 128",
        set_count<&Settings::min_executors, detail::most_executors, 0>},
    Key{"hibana.dynamic.max", "a whole number from 1 up", set_count<&Settings::max_executors>},
    Key{"hibana.dynamic.idle", "a time such as 500ms, 30s or 5m",
        set_time<&Settings::idle_timeout>},
    Key{"hibana.executor.instances", "a whole number from 1 up", set_count<&Settings::executors>},
    Key{"hibana.executor.cores", "a whole number from 1 up", set_count<&Settings::executor_cores>},
    Key{"hibana.app.name", "any text",
        [](Settings& settings, std::string_view value) {
          settings.name = value;
          return true;
        }},
    Key{"hibana.ui.enabled", "true or false", set_switch<&Settings::ui>},
    Key{"hibana.ui.port", "a whole number from 0 to 65535",
        set_count<&Settings::ui_port, 65535, 0>},
    Key{"hibana.ui.wait", "true or false",
        [](Settings& settings, std::string_view value) {
          settings.services["hibana.ui.wait"] = value;
          settings.ui |= value == "true";
          return value == "true" || value == "false";
        }},
    Key{"hibana.events.dir", "a folder", set_text<&Settings::events_dir>},
    Key{"hibana.events.spark.dir", "a folder"},
    Key{"hibana.events.spark.enabled", "true or false",
        [](Settings& settings, std::string_view value) {
          settings.services["hibana.events.spark.enabled"] = value;
          return value == "true" || value == "false";
        }},
    Key{"hibana.hdfs.ca", "a file of PEM certificates"},
    Key{"hibana.hdfs.timeout", "a time such as 30s or 5m",
        [](Settings& settings, std::string_view value) {
          const auto seconds = seconds_in(value);
          settings.services["hibana.hdfs.timeout"] = fmt::format("{}s", seconds.value_or(0));
          return seconds.has_value();
        }},
    Key{"hibana.kubernetes.image", "the name of an image"},
    Key{"hibana.kubernetes.namespace", "the name of a namespace"},
    Key{"hibana.kubernetes.context", "the name of a kubeconfig's context"},
    Key{"hibana.kubernetes.pull.policy", "Always, IfNotPresent or Never"},
    Key{"hibana.kubernetes.pull.secrets", "names of Secrets, joined by commas"},
    Key{"hibana.kubernetes.account", "the name of a service account"},
    Key{"hibana.kubernetes.upload.path", "a folder's URL"},
    Key{"hibana.kubernetes.start.timeout", "a time such as 30s or 10m"},
    Key{"hibana.kubernetes.driver.template", "a file with a pod"},
    Key{"hibana.kubernetes.driver.request.cores", "a number such as 2 or 500m"},
    Key{"hibana.kubernetes.driver.limit.cores", "a number such as 2 or 500m"},
    Key{"hibana.kubernetes.executor.template", "a file with a pod"},
    Key{"hibana.kubernetes.executor.request.cores", "a number such as 2 or 500m"},
    Key{"hibana.kubernetes.executor.limit.cores", "a number such as 2 or 500m"},
    Key{"hibana.queue", "the name of a queue", set_text<&Settings::queue>},
    Key{"hibana.driver.host", "a host's name or address", set_text<&Settings::driver_host>},
    Key{"hibana.staging.dir", "a folder", set_text<&Settings::staging_dir>},
    Key{"hibana.python", "the path or name of a Python"},
    Key{"hibana.s3.endpoint", "a URL"},
    Key{"hibana.s3.region", "a name such as eu-west-1"},
    Key{"hibana.s3.access.key", "the id of a key"},
    Key{"hibana.s3.secret.key", "a secret key"},
    Key{"hibana.s3.session.token", "a token"},
    Key{"hibana.s3.anonymous", "true or false"},
    Key{"hibana.s3.path.style", "true or false"},
    Key{"hibana.s3.tls", "true or false"},
    Key{"hibana.s3.attempts", "a whole number from 1 to 1000"},
    Key{"hibana.s3.timeout", "whole seconds, such as 60s"},
    Key{"hibana.s3.takeover", "whole seconds, such as 10s"},
    Key{"hibana.yarn.staging.dir", "a folder on HDFS"},
    Key{"hibana.yarn.jar", "the path of a jar"},
    Key{"hibana.yarn.java.home", "a folder on the nodes"},
    Key{"hibana.slurm.options", "flags such as --time=2:00:00", set_text<&Settings::slurm_options>},
};

}  // namespace

std::vector<detail::SettingKey> detail::setting_keys() {
  std::vector<SettingKey> all;
  for (const Key& key : keys) all.emplace_back(std::string(key.name), std::string(key.form));
  return all;
}

void Settings::set(std::string_view key, std::string_view value) {
  // Any of Hadoop's own keys follows, or any label.
  if (key.starts_with("hibana.hadoop.") || key.starts_with("hibana.kubernetes.node.selector.")) {
    services[std::string(key)] = value;
    return;
  }
  const Key& nearest = *std::ranges::min_element(keys, {}, [&](const Key& known) {
    const auto after_prefix = known.name.substr(known.name.find('.') + 1);
    return std::min(edit_distance(key, known.name), edit_distance(key, after_prefix));
  });
  if (nearest.name != key) {
    throw InputError(
        fmt::format("there is no setting \"{}\"; the nearest is {}", key, nearest.name));
  }
  Settings changed = *this;
  if (nearest.set == nullptr) changed.services[std::string(key)] = value;
  if (nearest.set == nullptr ? value.empty() : !nearest.set(changed, value)) {
    throw InputError(fmt::format("{} takes {}, not \"{}\"", key, nearest.form, value));
  }
  *this = std::move(changed);
}

void Settings::set(std::string_view assignment) {
  const auto equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("setting \"{}\" has no value; write KEY=VALUE", assignment));
  }
  set(assignment.substr(0, equals), assignment.substr(equals + 1));
}

std::string Settings::service(const std::string& key, std::string otherwise) const {
  const auto found = services.find(key);
  if (found != services.end()) return found->second;
  return otherwise;
}

}  // namespace hibana
