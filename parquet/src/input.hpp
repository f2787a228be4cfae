#pragma once

#include <arrow/io/interfaces.h>

#include <memory>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

/// Lets Arrow read a file that core has opened. Core's exceptions pass through Arrow.
std::shared_ptr<arrow::io::RandomAccessFile> as_arrow_file(
    std::shared_ptr<const hibana::FileReader> bytes);

}  // namespace hibana::detail
