#pragma once

#include <memory>
#include <optional>
#include <string>

#include "hadoop/name_nodes.hpp"
#include "hibana/io/file_system.hpp"

namespace hibana::detail {

struct HdfsStatus {
  FileFacts facts;  ///< The version is the time of modification, in milliseconds.
  std::uint64_t inode = 0;
  std::string permission;  ///< In octal.
};

/// From a `FileStatus` of WebHDFS.
HdfsStatus status_from(const nlohmann::json& status, std::string url);
/// Nothing if it does not exist.
std::optional<HdfsStatus> status_of(NameNodes& nodes, const std::string& url);

std::unique_ptr<hibana::FileReader> open_in_hdfs(NameNodes& nodes, const std::string& url);
/// `parameters` follow the operation's name in its query.
std::unique_ptr<FileWriter> create_in_hdfs(NameNodes& nodes, const std::string& url,
                                           std::string parameters);

}  // namespace hibana::detail
