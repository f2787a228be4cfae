#include "yarn/java.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "cluster/process.hpp"
#include "hadoop/configuration.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "yarn/jar.hpp"

namespace hibana::detail::yarn {
namespace {

/// The master does little, so it is made quick to start. By default YARN also limits address space,
/// of which Java would reserve gigabytes.
constexpr std::string_view java_options =
    "-Xmx128m -Xss512k -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData "
    "-XX:CompressedClassSpaceSize=32m -XX:ReservedCodeCacheSize=32m";

Words default_class_path() {
  Words entries;
  for (const char* folder :
       {"{{HADOOP_COMMON_HOME}}/share/hadoop/common", "{{HADOOP_HDFS_HOME}}/share/hadoop/hdfs",
        "{{HADOOP_YARN_HOME}}/share/hadoop/yarn"}) {
    entries.append_range(Words{std::string(folder) + "/*", std::string(folder) + "/lib/*"});
  }
  return entries;
}

std::string java_home(const Settings& settings) {
  std::string home = settings.service("hibana.yarn.java.home");
  if (home.empty()) return "{{JAVA_HOME}}";
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._+-").contains(letter);
  };
  if (home.starts_with('/') && std::ranges::all_of(home, is_plain)) return home;
  throw InputError(fmt::format(
      "hibana.yarn.java.home takes an absolute path of letters, digits and /._+-, not \"{}\"",
      home));
}

}  // namespace

std::string master_jar(const Settings& settings) {
  if (const std::string path = settings.service("hibana.yarn.jar"); !path.empty()) {
    return read_whole_file(path);
  }
  if (!built_in_jar().empty()) return std::string(built_in_jar());
  throw InputError(
      "this Hibana was built without Maven, and so lacks YARN's application master; build it again "
      "with Maven and a JDK, or run `mvn -f yarn` in its source and set hibana.yarn.jar to "
      "build/yarn/hibana-yarn.jar");
}

std::string master_class_path(const Settings& settings) {
  const Words given =
      HadoopConfiguration::read(settings.services).list("yarn.application.classpath");
  return fmt::format("{}:{}:{}", jar_name, "{{HADOOP_CONF_DIR}}",
                     fmt::join(given.empty() ? default_class_path() : given, ":"));
}

// Where all containers run as one account, Hadoop would take that for the user.
std::string master_command(const Settings& settings) {
  return fmt::format(
      "{} MALLOC_ARENA_MAX=1 exec {}/bin/java {} hibana.yarn.ApplicationMaster <LOG_DIR> "
      "><LOG_DIR>/stdout 2><LOG_DIR>/stderr",
      "HADOOP_USER_NAME={{USER}}", java_home(settings), java_options);
}

}  // namespace hibana::detail::yarn
