#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "http/client.hpp"

namespace hibana::detail {

/// Hadoop's own configuration. It knows none of Hadoop's defaults.
class HadoopConfiguration {
 public:
  using Properties = std::map<std::string, std::string>;

  /// Reads core-site.xml, hdfs-site.xml and yarn-site.xml, each from the first folder that has it
  /// among `HADOOP_CONF_DIR`, `YARN_CONF_DIR` and `HADOOP_HOME/etc/hadoop`. Any may be missing, but
  /// a broken one is an `InputError`. A setting `hibana.hadoop.KEY` in `services` overrides `KEY`.
  static HadoopConfiguration read(const Properties& services);
  /// Adds to `settings` what a client of HDFS needs of that, so that it needs no files.
  static void capture(Properties& settings);
  /// The other end of `capture`. It throws what `read` threw there.
  static HadoopConfiguration captured(const Properties& settings);

  /// With no spaces around it, and with each `${variable}` replaced.
  [[nodiscard]] std::string get(const std::string& key, const std::string& otherwise = {}) const;
  /// The parts between commas.
  [[nodiscard]] std::vector<std::string> list(const std::string& key) const;
  [[nodiscard]] bool is_true(const std::string& key) const;

  /// `HADOOP_USER_NAME`, or else the name of this process's user.
  [[nodiscard]] const std::string& user() const { return user_; }
  /// Whether the cluster asks for Kerberos, and whom to trust (`hibana.hdfs.ca`).
  [[nodiscard]] http::ClientOptions client_options() const;

  /// The end of a message about a key that is not set. For "hdfs-site.xml" it is such as
  /// "/etc/hadoop/hdfs-site.xml does not set KEY", or says where that file was looked for.
  [[nodiscard]] std::string why_unset(const std::string& key, const std::string& file) const;

 private:
  [[nodiscard]] std::string expanded(std::string_view text, int& budget) const;

  Properties properties_;
  Properties paths_;  ///< Of the files that were found, by name.
  std::string folders_;
  std::string user_;
  std::string authority_;
};

}  // namespace hibana::detail
