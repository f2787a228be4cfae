#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "cluster/staging.hpp"
#include "rpc/connection.hpp"

namespace hibana::detail {

/// The staging folder of a driver whose executors are on other hosts. Unless they share its files,
/// it holds their `Bundle` and is served to them, as `driver://NAME`.
class DriverFolder {
 public:
  DriverFolder(const Settings& settings, bool shared);
  DriverFolder(const DriverFolder&) = delete;
  DriverFolder& operator=(const DriverFolder&) = delete;
  ~DriverFolder();

  [[nodiscard]] const std::string& path() const { return staging_.path(); }
  /// What the driver and its executors can both call it: that URL, or else the path.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Throws `InputError` unless the URL leads to something inside.
  [[nodiscard]] std::string path_of(const std::string& url) const;

  /// Answers a `Call::files` until it ends.
  void serve(Connection& connection);

  /// Does `hibana::lend` for each of this process's drivers.
  static void lend_to_all(const std::string& folder, std::uint64_t identity);
  /// The local path of a URL of one of them. Any other path stays as it is.
  static std::string path_among_all(const std::string& path);

 private:
  class Session;

  void lend(const std::string& folder, std::uint64_t identity);
  std::string digest();
  void offer_library(const std::string& url);

  Staging staging_;
  std::string name_;
  std::shared_ptr<void> mounted_;
  std::map<std::uint64_t, std::string> lent_;  // Under the lock of the list of all.
  std::mutex mutex_;                           // For the digest and the libraries.
  std::string digest_;
};

/// Where in a driver's folder a lent one lies.
std::string lent_path(const std::string& driver_folder, std::uint64_t identity);

}  // namespace hibana::detail
