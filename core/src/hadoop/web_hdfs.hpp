#pragma once

#include <memory>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// HDFS through its REST interface, for `hdfs://`, `webhdfs://` and `swebhdfs://`. The settings
/// have been through `HadoopConfiguration::capture`.
std::unique_ptr<FileSystem> make_web_hdfs(const StorageSettings& settings);

}  // namespace hibana::detail
