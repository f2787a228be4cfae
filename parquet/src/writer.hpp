#pragma once

#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include "io/parquet/module.hpp"

namespace hibana::detail {

/// A file with Hibana's settings, whose bytes are appended to `out`.
std::unique_ptr<parquet::ParquetFileWriter> start_file(
    const parquet::schema::NodeVector& fields, std::string& out,
    std::shared_ptr<const arrow::KeyValueMetadata> metadata,
    std::span<const std::string> without_dictionary = {});

parquet::schema::NodePtr field_for(const ParquetColumn& column);

std::unique_ptr<FileWriter> create_file(std::span<const ParquetColumn> columns, std::string& out);
std::unique_ptr<FileCopier> create_copy(ParquetReader& pattern, std::span<const FolderKey> keys,
                                        std::string& out);

}  // namespace hibana::detail
