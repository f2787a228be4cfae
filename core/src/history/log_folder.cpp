#include "history/log_folder.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <cstdio>
#include <ctime>

#include "cluster/secret.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::detail {

std::string segment_name(std::size_t number) { return fmt::format("events-{:05}.jsonl", number); }

std::optional<std::size_t> segment_number(const std::string& name) {
  std::size_t number = 0;
  std::sscanf(name.c_str(), "events-%9zu", &number);
  return name == segment_name(number) ? std::optional(number) : std::nullopt;
}

LogFolder::LogFolder(const std::string& parent, double time)
    : storage_(file_system_for(parent)),
      path_(join_path(
          absolute_path(parent),
          fmt::format("{}{:%Y%m%dT%H%M%SZ}-{}", log_prefix,
                      fmt::gmtime(static_cast<std::time_t>(time)), random_token().substr(0, 12)))) {
  storage_.make_folder(parent);
  if (storage_.renames()) storage_.make_folder(path_);
  storage_.make_private(path_);
  if (!is_remote(path_)) file_ = storage_.create(join_path(path_, segment_name(0)));
}

// Writing the last segment again keeps a slow run from leaving thousands of tiny ones.
void LogFolder::add(std::string_view lines) {
  constexpr std::size_t full = std::size_t{256} << 10U;
  if (file_) return file_->write(lines);
  segment_ += lines;
  const std::string name = join_path(path_, segment_name(number_));
  const std::string draft = storage_.renames() ? join_path(path_, ".draft") : name;
  const auto file = storage_.create(draft);
  file->write(segment_);
  file->close();
  if (draft != name) storage_.replace(draft, name);
  if (segment_.size() < full) return;
  segment_.clear();
  ++number_;
}

}  // namespace hibana::detail
