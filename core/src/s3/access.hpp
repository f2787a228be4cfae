#pragma once

#include "hibana/io/file_system.hpp"
#include "s3/module.hpp"

namespace hibana::detail {

/// Fills in the `hibana.s3.*` keys that are not set from the `AWS_*` variables.
void capture_s3(StorageSettings& settings);

/// A value of the wrong form is an `InputError`.
S3Access s3_access(const StorageSettings& settings);
/// How long a commit waits for an earlier one that makes no progress.
int s3_takeover_seconds(const StorageSettings& settings);

}  // namespace hibana::detail
