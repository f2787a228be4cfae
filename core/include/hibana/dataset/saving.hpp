#pragma once

#include <string>
#include <utility>
#include <vector>

#include "hibana/files/binary_types.hpp"
#include "hibana/files/lines.hpp"
#include "hibana/files/rows.hpp"

namespace hibana::detail {

/// In `hibana/files/parquet.hpp`, which `hibana/hibana.hpp` includes.
template <class T>
struct ParquetRows;

/// Jobs that write `folder/part-00000`..., one for each partition, then `_SUCCESS`. The folder must
/// not exist, and appears whole or not at all.
template <class T>
struct Saving {
  /// A line for each element. The fields of a pair or struct are separated by tabs.
  void save_as_text_file(this const Dataset<T>& self, const std::string& folder) {
    save_parts(self.node(), "save_as_text_file", folder, WritePart::bind(WriteLines<T>{}));
  }

  /// A row for each element, whose fields `columns` names in order.
  void save_as_csv_file(this const Dataset<T>& self, const std::string& folder,
                        std::vector<std::string> columns, const CsvOptions& options = {}) {
    auto format = csv_format(folder, {std::move(columns), columns_of<T, false>()}, options);
    save_parts(self.node(), "save_as_csv_file", folder,
               WritePart::bind(WriteRows<T>{}, std::move(format)));
  }

  /// A line with a JSON object for each element, whose fields `columns` names in order.
  void save_as_json_lines_file(this const Dataset<T>& self, const std::string& folder,
                               std::vector<std::string> columns) {
    auto format = json_lines_format(folder, {std::move(columns), columns_of<T, true>()});
    save_parts(self.node(), "save_as_json_lines_file", folder,
               WritePart::bind(WriteRows<T>{}, std::move(format)));
  }

  /// A Parquet file for each partition, with a typed column for each field.
  void save_as_parquet_file(this const Dataset<T>& self, const std::string& folder,
                            std::vector<std::string> columns) {
    ParquetRows<T>::save(self.node(), folder, std::move(columns));
  }

  /// The elements exactly, for `Context::binary_file` of any later build or release.
  void save_as_binary_file(this const Dataset<T>& self, const std::string& folder) {
    save_parts(self.node(), "save_as_binary_file", folder, WritePart::bind(WriteBinary<T>{}));
  }
};

}  // namespace hibana::detail
