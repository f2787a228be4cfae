#include "hadoop/configuration.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <ranges>
#include <set>

#include "cluster/process.hpp"
#include "hadoop/site_file.hpp"

namespace hibana::detail {
namespace {

using Properties = HadoopConfiguration::Properties;

constexpr std::array site_files{"core-site.xml", "hdfs-site.xml", "yarn-site.xml"};
const char* const overriding = "hibana.hadoop.";
/// What `capture` adds. No user can set these.
const char* const captured_property = "hdfs.property.";
const char* const captured_path = "hdfs.path.";

/// The starts of the keys that a client of HDFS reads.
constexpr std::array storage_keys{
    "fs.defaultFS",
    "fs.permissions.umask-mode",
    "hadoop.security.authentication",
    "dfs.nameservices",
    "dfs.ha.namenodes.",
    "dfs.namenode.rpc-address",
    "dfs.namenode.http-address",
    "dfs.namenode.https-address",
    "dfs.http.policy",
    "dfs.replication",
};

/// The entries whose keys start with `prefix`, without it.
Properties under(const Properties& all, std::string_view prefix) {
  Properties found;
  for (const auto& [key, value] : all) {
    if (key.starts_with(prefix)) found[key.substr(prefix.size())] = value;
  }
  return found;
}

std::string value_in(const Properties& all, const std::string& key) {
  const auto found = all.find(key);
  return found != all.end() ? found->second : std::string();
}

std::string todays_name(const std::string& key) {
  return key == "fs.default.name" ? "fs.defaultFS" : key;
}

std::vector<std::string> configuration_folders() {
  std::vector<std::string> folders{variable("HADOOP_CONF_DIR"), variable("YARN_CONF_DIR")};
  if (const auto home = variable("HADOOP_HOME"); !home.empty()) {
    folders.push_back(home + "/etc/hadoop");
  }
  std::erase(folders, "");
  return folders;
}

std::string login_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> text{};
  getpwuid_r(geteuid(), &entry, text.data(), text.size(), &found);
  return found != nullptr ? found->pw_name : variable("USER");
}

/// `NAME`, `NAME-otherwise` or `NAME:-otherwise`, as in a shell.
std::optional<std::string> from_environment(const std::string& text) {
  const std::size_t dash = text.find('-');
  const bool colon = dash != std::string::npos && dash > 0 && text[dash - 1] == ':';
  const char* value = std::getenv(text.substr(0, colon ? dash - 1 : dash).c_str());
  if (value != nullptr && !(colon && *value == '\0')) return value;
  if (dash == std::string::npos) return std::nullopt;
  return text.substr(dash + 1);
}

}  // namespace

HadoopConfiguration HadoopConfiguration::read(const Properties& services) {
  HadoopConfiguration result;
  const std::vector<std::string> folders = configuration_folders();
  result.folders_ = fmt::format("{}", fmt::join(folders, " or "));
  std::set<std::string> finals;
  for (const char* name : site_files) {
    const auto folder = std::ranges::find_if(folders, [&](const std::filesystem::path& place) {
      std::error_code ignored;
      return exists(place / name, ignored);
    });
    if (folder == folders.end()) continue;
    result.paths_[name] = std::filesystem::path(*folder) / name;
    for (const SiteProperty& property : read_site_file(result.paths_[name])) {
      const std::string key = todays_name(property.name);
      if (!property.value.empty() && !finals.contains(key))
        result.properties_[key] = property.value;
      if (property.is_final) finals.insert(key);
    }
  }
  for (const auto& [key, value] : under(services, overriding)) {
    result.properties_[todays_name(key)] = value;
  }
  result.user_ = variable("HADOOP_USER_NAME");
  if (result.user_.empty()) result.user_ = login_name();
  if (const auto path = value_in(services, "hibana.hdfs.ca"); !path.empty()) {
    std::ifstream file(path);
    result.authority_.assign(std::istreambuf_iterator<char>(file), {});
    if (result.authority_.empty()) throw InputError("hibana.hdfs.ca: cannot read " + path);
  }
  return result;
}

void HadoopConfiguration::capture(Properties& settings) {
  if (settings.contains("hdfs.user")) return;  // They are from the record of an application.
  try {
    const HadoopConfiguration all = read(settings);
    for (const std::string& key : all.properties_ | std::views::keys) {
      const auto begins_key = [&](const char* start) { return key.starts_with(start); };
      if (std::ranges::any_of(storage_keys, begins_key)) {
        settings[captured_property + key] = all.get(key);
      }
    }
    for (const auto& [name, path] : all.paths_) settings[captured_path + name] = path;
    settings["hdfs.folders"] = all.folders_;
    settings["hdfs.user"] = all.user_;
    settings["hdfs.authority"] = all.authority_;
  } catch (const Error& error) {
    settings["hdfs.complaint"] = error.what();
  }
}

HadoopConfiguration HadoopConfiguration::captured(const Properties& settings) {
  if (settings.contains("hdfs.complaint")) throw InputError(settings.at("hdfs.complaint"));
  HadoopConfiguration result;
  result.properties_ = under(settings, captured_property);
  for (const auto& [key, value] : under(settings, overriding)) {
    result.properties_[todays_name(key)] = value;
  }
  result.paths_ = under(settings, captured_path);
  result.folders_ = value_in(settings, "hdfs.folders");
  result.user_ = value_in(settings, "hdfs.user");
  result.authority_ = value_in(settings, "hdfs.authority");
  return result;
}

std::string HadoopConfiguration::expanded(std::string_view text, int& budget) const {
  const std::size_t close = text.find('}', text.find("${"));
  if (close == std::string_view::npos) return std::string(text);
  const std::size_t open = text.rfind("${", close);
  const std::string name(text.substr(open + 2, close - open - 2));
  std::optional<std::string> value;
  if (name.starts_with("env.")) value = from_environment(name.substr(4));
  if (properties_.contains(name)) value = properties_.at(name);
  if (name == "user.name") value = login_name();
  if (name == "user.home") value = variable("HOME");
  // As in Hadoop, a variable that is not known stays as it is, and so do those after it.
  if (!value || --budget < 0) return std::string(text);
  return expanded(fmt::format("{}{}{}", text.substr(0, open), *value, text.substr(close + 1)),
                  budget);
}

std::string HadoopConfiguration::get(const std::string& key, const std::string& otherwise) const {
  int budget = 20;
  const std::string value = value_in(properties_, key);
  std::string result = expanded(value.empty() ? otherwise : value, budget);
  if (budget >= 0) return result;
  throw InputError(
      fmt::format("Hadoop's setting {} needs more than 20 ${{variables}} replaced; "
                  "see whether it refers to itself",
                  key));
}

std::vector<std::string> HadoopConfiguration::list(const std::string& key) const {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(get(key), ',')) {
    parts.push_back(boost::trim_copy(std::string(part.begin(), part.end())));
  }
  std::erase(parts, "");
  return parts;
}

bool HadoopConfiguration::is_true(const std::string& key) const {
  return boost::iequals(get(key), "true");
}

http::ClientOptions HadoopConfiguration::client_options() const {
  return {.authority = {.text = authority_},
          .kerberos = boost::iequals(get("hadoop.security.authentication"), "kerberos")};
}

std::string HadoopConfiguration::why_unset(const std::string& key, const std::string& file) const {
  if (paths_.contains(file)) return fmt::format("{} does not set {}", paths_.at(file), key);
  return fmt::format("{} is missing{}; set HADOOP_CONF_DIR to the folder that holds it", file,
                     folders_.empty() ? "" : " from " + folders_);
}

}  // namespace hibana::detail
