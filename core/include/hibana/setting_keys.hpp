#pragma once

#include <string>
#include <vector>

namespace hibana::detail {

struct SettingKey {
  std::string name;
  /// What it takes, such as "a folder".
  std::string form;
};

/// The keys that `Settings::set` knows, but for those that end in a name of the user's.
std::vector<SettingKey> setting_keys();

}  // namespace hibana::detail
