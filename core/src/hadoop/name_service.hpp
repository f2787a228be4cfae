#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hadoop/configuration.hpp"

namespace hibana::detail {

/// The name nodes of one HDFS, of which one is active.
struct NameService {
  std::string root;                  ///< The usual start of its URLs, such as `hdfs://lake`.
  std::vector<std::string> origins;  ///< Where each serves WebHDFS, such as `http://first:9870`.
};

/// For a `url_root` of the scheme `hdfs`, `webhdfs` or `swebhdfs`. Throws `InputError`, which names
/// the file that should have told.
NameService find_name_service(const HadoopConfiguration& configuration, std::string_view root);

}  // namespace hibana::detail
