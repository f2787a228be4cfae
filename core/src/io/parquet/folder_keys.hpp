#pragma once

#include <vector>

#include "hibana/io/text_source.hpp"
#include "io/parquet/module.hpp"

namespace hibana::detail {

/// The `key=value` folders that hold one of a source's files, outermost first. As in Spark, a
/// folder that the user named and that holds every file is where the table lies, and no part of it.
[[nodiscard]] std::vector<FolderKey> folder_keys(const TextSource& source, const TextFile& file);

}  // namespace hibana::detail
