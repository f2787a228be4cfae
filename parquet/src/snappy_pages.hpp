#pragma once

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <memory>

namespace hibana::detail {

/// The pages of a column chunk that has Snappy, or null for any other. Arrow finds and checks
/// them, and the system's Snappy unpacks them, since the copy in Arrow's wheel is much slower.
std::unique_ptr<parquet::PageReader> snappy_pages(
    const std::shared_ptr<arrow::io::RandomAccessFile>& file, const parquet::FileMetaData& footer,
    int group, int leaf, parquet::ReaderProperties properties);

}  // namespace hibana::detail
