#pragma once

// The files of this machine, by path or as `file:///PATH`.

#include <memory>
#include <string>

#include "hibana/io/file_system.hpp"

namespace hibana::detail {

FileSystem& local_file_system();

/// Takes off any `file://`. One that names another host is an `InputError`.
std::string local_path(const std::string& path);

/// As `open` and `create`, for a file that messages call `name`.
std::unique_ptr<hibana::FileReader> open_local(const std::string& path, const std::string& name);
std::unique_ptr<hibana::FileWriter> create_local(const std::string& path, const std::string& name);

/// "NAME: cannot write: CAUSE"
std::string cannot_write(const std::string& name, int error);

}  // namespace hibana::detail
