#include "reader.hpp"
#include "writer.hpp"

const hibana::detail::ParquetModule hibana_parquet_2 = {
    .open = [](std::shared_ptr<const hibana::FileReader> bytes)
        -> std::unique_ptr<hibana::detail::ParquetReader> {
      return std::make_unique<hibana::detail::ArrowFile>(std::move(bytes));
    },
    .create = hibana::detail::create_file,
    .create_like = hibana::detail::create_copy};
