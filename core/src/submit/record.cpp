#include "submit/record.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "cluster/staging.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/atomic_output.hpp"
#include "io/disk.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

std::string list_folder() { return state_folder() + "/applications"; }

/// 0 if it is no id.
int number_in(const std::string& id) {
  int number = 0;
  std::sscanf(id.c_str(), "app-%9d", &number);
  return number > 0 && id == fmt::format("app-{}", number) ? number : 0;
}

std::vector<int> numbers_taken() {
  std::vector<int> numbers;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(list_folder(), absent)) {
    if (const int number = number_in(entry.path().filename())) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace

ApplicationRecord ApplicationRecord::create() {
  std::error_code error;
  fs::create_directories(list_folder(), error);
  const auto taken = numbers_taken();
  for (ApplicationRecord record(taken.empty() ? 1 : taken.back() + 1); !error; ++record.number_) {
    if (mkdir(record.path().c_str(), S_IRWXU) == 0) return record;
    if (errno != EEXIST) error.assign(errno, std::generic_category());
  }
  throw InputError(fmt::format("{}: cannot write: {}; set XDG_STATE_HOME to another folder",
                               list_folder(), error.message()));
}

ApplicationRecord ApplicationRecord::open(const std::string& id) {
  if (const ApplicationRecord record(number_in(id)); record.has("handle")) return record;
  throw InputError(fmt::format("there is no application \"{}\"; see hibana applications", id));
}

std::vector<ApplicationRecord> ApplicationRecord::all() {
  std::vector<ApplicationRecord> records;
  for (const int number : numbers_taken()) {
    if (const ApplicationRecord record(number); record.has("handle")) records.push_back(record);
  }
  return records;
}

std::string ApplicationRecord::id() const { return fmt::format("app-{}", number_); }

std::string ApplicationRecord::path(const std::string& fact) const {
  return fmt::format("{}/{}/{}", list_folder(), id(), fact);
}

bool ApplicationRecord::has(const std::string& fact) const { return fs::exists(path(fact)); }

std::string ApplicationRecord::get(const std::string& fact) const {
  std::ifstream file(path(fact));
  return {std::istreambuf_iterator<char>(file), {}};
}

void ApplicationRecord::put(const std::string& fact, const std::string& value) const {
  AtomicFile file(path(fact));
  file.write(value);
  file.commit();
}

void ApplicationRecord::remove() const { remove_tree(path()); }

}  // namespace hibana::detail
