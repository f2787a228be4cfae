#pragma once

// All that passes between core and the S3 module, which links Arrow's client and Amazon's SDK.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// What is empty is left to the SDK, which then looks in profiles and asks the machine's role.
struct S3Access {
  std::string endpoint;  ///< `HOST[:PORT]`, or empty for Amazon's.
  bool tls = true;
  bool path_style = true;  ///< Matters only with an endpoint.
  std::string region;
  std::string access_key;
  std::string secret_key;
  std::string session_token;
  bool anonymous = false;
  std::string authorities;  ///< A file of certificates.
  int attempts = 0;
  double timeout = 0;  ///< The seconds for which a request may stall.
};

/// One bucket. It takes URLs with no `//`, `.` or `..` in their keys, and throws as `FileSystem`
/// does.
class S3Bucket {
 public:
  virtual ~S3Bucket() = default;

  virtual std::optional<FileFacts> look(const std::string& url) = 0;
  /// With bare names for paths. A folder that does not exist is empty.
  virtual std::vector<FileFacts> list(const std::string& url) = 0;
  virtual std::unique_ptr<hibana::FileReader> open(const std::string& url) = 0;
  virtual std::unique_ptr<hibana::FileWriter> create(const std::string& url) = 0;
  /// Throws unless a file could be written in the folder. It leaves nothing there.
  virtual void check_writable(const std::string& url) = 0;
  /// Within the store, which does it only for a file of up to 5 GiB.
  virtual void copy(const std::string& from, const std::string& to) = 0;
  virtual void remove(const std::string& url) = 0;
};

struct S3Module {
  std::unique_ptr<S3Bucket> (*connect)(const std::string& bucket, const S3Access& access);
};

}  // namespace hibana::detail

/// The module's one symbol. Count it up whenever a release changes this file.
extern "C" [[gnu::visibility("default")]] const hibana::detail::S3Module hibana_s3_1;
