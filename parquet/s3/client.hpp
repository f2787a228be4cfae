#pragma once

#include <arrow/filesystem/s3fs.h>

#include <memory>
#include <string>

#include "s3/module.hpp"

namespace hibana::detail {

/// Arrow's client for one bucket, and the wording of its faults.
class Client {
 public:
  /// With `eager`, a file that is opened for writing makes a request at once.
  Client(const std::string& bucket, S3Access access, bool eager);

  arrow::fs::S3FileSystem* operator->() const { return arrow_.get(); }

  /// Throws an `InputError` if the store refused, and a `JobError` if it failed.
  void check(const arrow::Status& status, const std::string& url) const;

  template <class T>
  T checked(arrow::Result<T> result, const std::string& url) const {
    check(result.status(), url);
    return std::move(result).ValueUnsafe();
  }

 private:
  S3Access access_;
  std::shared_ptr<arrow::fs::S3FileSystem> arrow_;
};

[[nodiscard]] bool is_not_found(const arrow::Status& status);

}  // namespace hibana::detail
