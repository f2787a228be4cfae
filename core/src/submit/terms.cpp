#include "submit/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>

#include "hibana/errors.hpp"
#include "submit/properties.hpp"
#include "submit/properties_file.hpp"

namespace hibana::detail {
namespace {

std::string meaning_of(const Property& property) {
  return as_setting(property).value_or(property).first;
}

/// Reads the value by the rules of `key`, which has the same form.
Settings read_like(const char* key, const Property& property, const char* form) try {
  Settings settings;
  const Property setting = as_setting({key, property.second}).value();
  settings.set(setting.first, setting.second);
  return settings;
} catch (const InputError&) {
  throw InputError(fmt::format("{} takes {}, not \"{}\"", property.first, form, property.second));
}

int cores_in(const Property& property) {
  return read_like("spark.executor.cores", property, "a whole number from 1 up").executor_cores;
}

bool is_first_of(const char* first, const char* second, const Property& property) {
  const auto& [key, value] = property;
  if (value == first || value == second) return value == first;
  throw InputError(fmt::format("{} takes {} or {}, not \"{}\"", key, first, second, value));
}

Words paths_in(const std::string& list) {
  constexpr std::string_view scheme = "file://";
  auto paths = list | std::views::split(',') | std::ranges::to<Words>();
  std::erase(paths, "");
  for (std::string& path : paths) {
    if (path.starts_with(scheme)) path.erase(0, scheme.size());
  }
  return paths;
}

/// The last of each meaning, so that a flag can stand in for a file's bad value.
std::map<std::string, PlacedProperty> gather(const Submission& submission) {
  const std::string file =
      submission.properties_file.empty() ? default_properties_file() : submission.properties_file;
  auto all = file.empty() ? std::vector<PlacedProperty>() : read_properties(file);
  for (const Property& property : submission.properties) all.push_back({property});
  std::map<std::string, PlacedProperty> last;
  for (const PlacedProperty& one : all) last[meaning_of(one.property)] = one;
  return last;
}

/// False if the property is not for `submit` itself.
bool take_own(const Property& property, Terms& terms, int& total_cores) {
  const auto& [key, value] = property;
  if (key == "spark.submit.deployMode") {
    terms.cluster_mode = !is_first_of("client", "cluster", property);
  } else if (key == "spark.yarn.submit.waitAppCompletion" ||
             key == "spark.kubernetes.submission.waitAppCompletion") {
    terms.wait = is_first_of("true", "false", property);
  } else if (key == "spark.driver.memory") {
    terms.driver.memory =
        read_like("spark.executor.memory", property, "a size such as 512m or 4g").executor_memory;
  } else if (key == "spark.driver.cores") {
    terms.driver.cores = cores_in(property);
  } else if (key == "spark.cores.max") {
    total_cores = cores_in(property);
  } else if (key == "spark.files") {
    terms.files = paths_in(value);
  } else if (key == "spark.submit.pyFiles" && terms.python) {
    terms.python_files = paths_in(value);
  } else {
    return false;
  }
  return true;
}

/// Without a number of executors, there are as many as the cores allow.
void limit_cores(Terms& terms, int total) {
  const Settings& settings = terms.settings;
  const int each = std::max(settings.executor_cores, 1);
  if (total < each) {
    throw InputError(
        fmt::format("--total-executor-cores is {}, and one executor has {}", total, each));
  }
  const int most = total / each;
  const int executors = settings.executors > 0 ? std::min(settings.executors, most) : most;
  terms.set({"spark.executor.instances", std::to_string(executors)});
  terms.set({"spark.executor.cores", std::to_string(each)});
}

}  // namespace

void Terms::set(const Property& property) {
  if (const auto setting = as_setting(property)) settings.set(setting->first, setting->second);
  std::erase_if(properties,
                [&](const Property& old) { return meaning_of(old) == meaning_of(property); });
  properties.push_back(in_sparks_spelling(property));
}

Terms terms_of(const Submission& submission, ApplicationWatcher& watcher) {
  Terms terms{.python = submission.program.ends_with(".py")};
  terms.set({"spark.app.name", std::filesystem::path(submission.program).filename()});
  terms.set({"spark.ui.enabled", "true"});
  int total_cores = 0;
  Words idle;
  for (const auto& [property, place] : gather(submission) | std::views::values) {
    try {
      if (take_own(property, terms, total_cores)) continue;
      const bool of_spark = property.first.starts_with("spark.");
      // A Python program sees all of Spark's keys, and says itself which it ignores.
      if (as_setting(property) || (of_spark && terms.python)) {
        terms.set(property);
      } else if (of_spark || !place.empty()) {
        idle.push_back(property.first);
      } else {
        terms.settings.set(property.first, property.second);  // It names the nearest key.
      }
    } catch (const InputError& error) {
      throw InputError(place + error.what());
    }
  }
  if (total_cores > 0) limit_cores(terms, total_cores);
  if (!idle.empty()) {
    watcher.notice(fmt::format("these settings mean nothing to Hibana and are ignored: {}",
                               fmt::join(idle, ", ")));
  }
  return terms;
}

}  // namespace hibana::detail
