#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hibana {

/// The last argument of a process that is started as an executor.
inline constexpr std::string_view executor_flag = "--hibana-executor";

/// For an engine that lives in a library which an interpreter loads. From now on, an executor is
/// started as `command`, a path and its arguments, followed by `executor_flag`. It must load the
/// same library, and pass `serve_if_executor` a name and that flag.
void set_executor_command(std::vector<std::string> command);

}  // namespace hibana
