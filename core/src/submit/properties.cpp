#include "submit/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <ranges>

#include "hibana/ascii.hpp"
#include "hibana/errors.hpp"

namespace hibana {
namespace {

/// The variables are this and a number from 0 up. Each holds `KEY=VALUE`.
constexpr std::string_view property_variable = "HIBANA_PROPERTY_";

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

struct Equivalent {
  std::string_view spark;
  std::string_view hibana;
  std::string (*convert)(std::string) = unchanged;
};

constexpr std::array<Equivalent, 13> equivalents{{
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
    {"spark.speculation", "hibana.speculation", in_lower_case},
}};

}  // namespace

std::optional<Property> as_setting(const Property& property) {
  const auto& [key, value] = property;
  if (key.starts_with("hibana.")) return property;
  const auto* found = std::ranges::find(equivalents, key, &Equivalent::spark);
  for (const std::string start : {"dfs.", "yarn.", "hadoop.", "fs.default", "fs.permissions."}) {
    if (key.starts_with("spark.hadoop." + start)) return Property("hibana" + key.substr(5), value);
  }
  if (found == equivalents.end()) return std::nullopt;
  if (key == "spark.executor.instances" && value == "0") return std::nullopt;  // Left to grow.
  return Property(found->hibana, found->convert(value));
}

std::vector<Property> submitted_properties() {
  std::vector<Property> all;
  while (true) {
    const auto entry = detail::variable(fmt::format("{}{}", property_variable, all.size()).c_str());
    const auto equals = entry.find('=');
    if (equals == entry.npos) return all;
    all.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
  }
}

Settings submitted_settings() {
  Settings settings;
  for (const Property& property : submitted_properties()) {
    if (const auto setting = as_setting(property)) settings.set(setting->first, setting->second);
  }
  return settings;
}

std::string submitted_file(std::string_view name) {
  const std::filesystem::path folder = detail::variable(detail::files_variable);
  if (!folder.empty() && exists(folder / name)) return folder / name;
  throw InputError(fmt::format("no file \"{}\" was given to hibana submit --files", name));
}

Property detail::in_sparks_spelling(Property property) {
  const auto* found = std::ranges::find(equivalents, property.first, &Equivalent::hibana);
  if (found != equivalents.end() && found->convert(property.second) == property.second) {
    property.first = found->spark;
  }
  return property;
}

void detail::hand_over(const std::vector<Property>& properties, Words& environment) {
  std::erase_if(environment, [](auto& entry) { return entry.starts_with(property_variable); });
  for (const auto& [number, property] : std::views::enumerate(properties)) {
    environment.push_back(
        fmt::format("{}{}={}={}", property_variable, number, property.first, property.second));
  }
}

}  // namespace hibana
