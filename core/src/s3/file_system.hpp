#pragma once

#include <memory>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// `s3://BUCKET/KEY`, and `s3a://` as Hadoop spells it.
std::unique_ptr<FileSystem> make_s3(const StorageSettings& settings);

}  // namespace hibana::detail
