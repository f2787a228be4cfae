#include "reader.hpp"
#include "writer.hpp"

const hibana::detail::ParquetModule hibana_parquet_1 = {
    .open = [](const std::string& path) -> std::unique_ptr<hibana::detail::FileReader> {
      return std::make_unique<hibana::detail::ArrowFile>(path);
    },
    .create = hibana::detail::create_file,
    .create_like = hibana::detail::create_copy};
