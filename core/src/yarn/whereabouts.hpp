#pragma once

#include <string>

#include "cluster/process.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/settings.hpp"

namespace hibana::detail::yarn {

/// All that it takes to reach an application, for a process that may have none of Hadoop's files.
struct Whereabouts {
  Words managers;           ///< The URLs of the resource managers, of which one is active.
  StorageSettings storage;  ///< For HDFS. They name the user too.
  std::string id;
  std::string staging;  ///< The URL of its folder, or while it has no id, of that one's parent.

  /// From Hadoop's files. Throws `InputError` if they do not say.
  static Whereabouts of_cluster(const Settings& settings);

  [[nodiscard]] std::string text() const;
  static Whereabouts from_text(const std::string& text);
};

}  // namespace hibana::detail::yarn
