#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "hibana/files/parquet.hpp"
#include "support/masters.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class WithParquet : public OnEveryMaster {
 protected:
  /// Runs a script in the test's folder, with pyarrow as `pa` and `pq`. It must succeed.
  void python(const std::string& script) {
    folder.write("script.py", "import pyarrow as pa, pyarrow.parquet as pq\n" + script);
    const auto command = fmt::format("cd '{}' && AWS_EC2_METADATA_DISABLED=true '{}' script.py",
                                     folder.path(""), HIBANA_PYTHON_PROGRAM);
    ASSERT_EQ(std::system(command.c_str()), 0);
  }

  template <class T>
  std::vector<T> read(const std::string& name, std::vector<std::string> columns, int parts = 3) {
    return context.parquet_file<T>(folder.path(name), std::move(columns), parts).collect();
  }

  template <class T>
  std::string refusal(const std::string& name, std::vector<std::string> columns, int parts = 3) {
    return input_error_of([&] { read<T>(name, columns, parts); });
  }

  ScratchFolder folder;
};

}  // namespace hibana::testing
