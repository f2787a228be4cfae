#include "submit/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>

#include "hibana/ascii.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/resource_manager.hpp"
#include "nodes/node_files.hpp"

namespace hibana {
namespace {

std::string unchanged(std::string value) { return value; }
std::string first_of_list(std::string value) { return value.substr(0, value.find(',')); }

/// Spark takes a number with no unit, `mb` for `m` in a size, and `min` for `m` in a time.
template <char Unit>
std::string with_unit(std::string value) {
  if (value.find_first_not_of("0123456789") == value.npos) return value + Unit;
  const std::string lower = in_lower_case(value);
  if (lower.ends_with("min")) return value.substr(0, value.size() - 2);
  for (const char* size : {"kb", "mb", "gb", "tb"}) {
    if (lower.ends_with(size)) value.pop_back();
  }
  return value;
}

/// In Spark, 0 of any unit means no limit.
std::string size_limit(std::string value) {
  const bool none = value.starts_with('0') && value.find_first_of("123456789") == value.npos;
  return none ? "1000t" : with_unit<'m'>(std::move(value));
}

/// Hadoop also takes `file:/PATH`.
std::string with_three_slashes(std::string value) {
  if (value.starts_with("file:/") && !value.starts_with("file://")) value.insert(5, "//");
  return value;
}

/// Hadoop takes a list of Java classes. The others' ways of finding keys are always tried.
std::string is_anonymous(std::string value) {
  return value.ends_with("AnonymousAWSCredentialsProvider") && !value.contains(',') ? "true"
                                                                                    : "false";
}

struct Equivalent {
  std::string_view spark;
  std::string_view hibana;
  std::string (*convert)(std::string) = unchanged;
};

constexpr auto equivalents = std::to_array<Equivalent>({
    {"spark.master", "hibana.master"},
    {"spark.app.name", "hibana.app.name"},
    {"spark.default.parallelism", "hibana.partitions"},
    {"spark.executor.instances", "hibana.executor.instances"},
    {"spark.executor.cores", "hibana.executor.cores"},
    {"spark.executor.memory", "hibana.executor.memory", with_unit<'m'>},
    {"spark.driver.host", "hibana.driver.host"},
    {"spark.driver.maxResultSize", "hibana.result.limit", size_limit},
    {"spark.local.dir", "hibana.local.dir", first_of_list},
    {"spark.checkpoint.dir", "hibana.checkpoint.dir"},
    {"spark.task.maxFailures", "hibana.task.attempts"},
    {"spark.network.timeout", "hibana.heartbeat.timeout", with_unit<'s'>},
    {"spark.kubernetes.container.image", "hibana.kubernetes.image"},
    {"spark.kubernetes.namespace", "hibana.kubernetes.namespace"},
    {"spark.kubernetes.context", "hibana.kubernetes.context"},
    {"spark.kubernetes.container.image.pullPolicy", "hibana.kubernetes.pull.policy"},
    {"spark.kubernetes.container.image.pullSecrets", "hibana.kubernetes.pull.secrets"},
    {"spark.kubernetes.authenticate.driver.serviceAccountName", "hibana.kubernetes.account"},
    {"spark.kubernetes.file.upload.path", "hibana.kubernetes.upload.path"},
    {"spark.kubernetes.allocation.executor.timeout", "hibana.kubernetes.start.timeout",
     with_unit<'s'>},
    {"spark.kubernetes.driver.podTemplateFile", "hibana.kubernetes.driver.template"},
    {"spark.kubernetes.driver.request.cores", "hibana.kubernetes.driver.request.cores"},
    {"spark.kubernetes.driver.limit.cores", "hibana.kubernetes.driver.limit.cores"},
    {"spark.kubernetes.executor.podTemplateFile", "hibana.kubernetes.executor.template"},
    {"spark.kubernetes.executor.request.cores", "hibana.kubernetes.executor.request.cores"},
    {"spark.kubernetes.executor.limit.cores", "hibana.kubernetes.executor.limit.cores"},
    {"spark.ui.showConsoleProgress", "hibana.progress", in_lower_case},
    {"spark.speculation", "hibana.speculation", in_lower_case},
    {"spark.dynamicAllocation.enabled", "hibana.dynamic.enabled", in_lower_case},
    {"spark.dynamicAllocation.minExecutors", "hibana.dynamic.min"},
    {"spark.dynamicAllocation.maxExecutors", "hibana.dynamic.max"},
    {"spark.dynamicAllocation.executorIdleTimeout", "hibana.dynamic.idle", with_unit<'s'>},
    {"spark.ui.enabled", "hibana.ui.enabled", in_lower_case},
    {"spark.ui.port", "hibana.ui.port"},
    {"spark.eventLog.enabled", "hibana.events.spark.enabled", in_lower_case},
    {"spark.eventLog.dir", "hibana.events.spark.dir", with_three_slashes},
    {"spark.yarn.queue", "hibana.queue"},
    {"spark.yarn.stagingDir", "hibana.yarn.staging.dir"},
    {"spark.pyspark.python", "hibana.python"},
    {"spark.hadoop.fs.s3a.endpoint", "hibana.s3.endpoint"},
    {"spark.hadoop.fs.s3a.endpoint.region", "hibana.s3.region"},
    {"spark.hadoop.fs.s3a.access.key", "hibana.s3.access.key"},
    {"spark.hadoop.fs.s3a.secret.key", "hibana.s3.secret.key"},
    {"spark.hadoop.fs.s3a.session.token", "hibana.s3.session.token"},
    {"spark.hadoop.fs.s3a.aws.credentials.provider", "hibana.s3.anonymous", is_anonymous},
    {"spark.hadoop.fs.s3a.path.style.access", "hibana.s3.path.style", in_lower_case},
    {"spark.hadoop.fs.s3a.connection.ssl.enabled", "hibana.s3.tls", in_lower_case},
    {"spark.hadoop.fs.s3a.attempts.maximum", "hibana.s3.attempts"},
});

}  // namespace

std::optional<Property> as_setting(const Property& property) {
  const auto& [key, value] = property;
  if (key.starts_with("hibana.")) return property;
  const auto* found = std::ranges::find(equivalents, key, &Equivalent::spark);
  for (const std::string start : {"dfs.", "yarn.", "hadoop.", "fs.default", "fs.permissions."}) {
    if (key.starts_with("spark.hadoop." + start)) return Property("hibana" + key.substr(5), value);
  }
  if (key.starts_with("spark.kubernetes.node.selector."))
    return Property("hibana" + key.substr(5), value);
  if (found == equivalents.end()) return std::nullopt;
  if (key == "spark.executor.instances" && value == "0") return std::nullopt;  // Left to grow.
  return Property(found->hibana, found->convert(value));
}

std::vector<Property> submitted_properties() {
  const std::string folder = detail::variable(detail::submitted_variable);
  if (!folder.empty() && !is_folder(folder)) {
    throw InputError(fmt::format(
        "cannot see what was submitted, in {}: its application has ended, or hibana.staging.dir is "
        "not a folder that all nodes share",
        folder));
  }
  auto all = detail::load_properties(detail::submitted_part("properties"));
  for (auto& [key, value] : all) {
    if (key != "spark.files" && key != "spark.submit.pyFiles") continue;
    auto paths = value | std::views::split(',') | std::ranges::to<detail::Words>();
    for (std::string& path : paths) path = detail::submitted_part(path.c_str());
    value = fmt::format("{}", fmt::join(paths, ","));
  }
  return all;
}

Settings submitted_settings() {
  Settings settings;
  for (const Property& property : submitted_properties()) {
    if (const auto setting = as_setting(property)) settings.set(setting->first, setting->second);
  }
  return settings;
}

std::string submitted_file(std::string_view name) {
  const std::string folder = detail::submitted_part("files");
  if (!folder.empty() && look_at(join_path(folder, name))) {
    return local_copy(join_path(folder, name));
  }
  throw InputError(fmt::format("no file \"{}\" was given to hibana submit --files", name));
}

Property detail::in_sparks_spelling(Property property) {
  const auto* found = std::ranges::find(equivalents, property.first, &Equivalent::hibana);
  if (found != equivalents.end() && found->convert(property.second) == property.second) {
    property.first = found->spark;
  }
  return property;
}

std::string detail::submitted_part(const char* name) {
  const std::string served = served_driver_folder();
  const std::string folder = served.empty() ? variable(submitted_variable) : served + "/submitted";
  return folder.empty() ? "" : join_path(folder, name);
}

// Keys and values take turns, and each ends in a zero byte.
void detail::save_properties(const std::string& path, const std::vector<Property>& properties) {
  std::string bytes;
  for (const auto& [key, value] : properties) {
    if (key.contains('\0') || value.contains('\0')) {
      throw InputError(key + ": a setting cannot hold a zero byte");
    }
    bytes += key + '\0' + value + '\0';
  }
  write_whole_file(path, bytes);
}

std::vector<Property> detail::load_properties(const std::string& path) {
  if (path.empty() || !is_file(path)) return {};
  const auto words = read_whole_file(path) | std::views::split('\0') | std::ranges::to<Words>();
  std::vector<Property> all;
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) all.emplace_back(words[i], words[i + 1]);
  return all;
}

}  // namespace hibana
