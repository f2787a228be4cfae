#pragma once

#include <string>
#include <vector>

#include "cluster/capacity.hpp"
#include "cluster/process.hpp"
#include "hibana/applications.hpp"

namespace hibana::detail {

/// What a submission's file and flags come to.
struct Terms {
  bool python = false;
  bool cluster_mode = false;
  bool wait = true;
  Share driver;  ///< 0 where it is not given.
  Words files;
  Words python_files;
  /// For the program. `settings` is what the engine makes of them.
  std::vector<Property> properties;
  Settings settings;

  /// Replaces any property that means the same. Throws `InputError` for a bad value.
  void set(const Property& property);
};

/// Throws `InputError` for a bad value, and tells `watcher` of those that have no effect.
Terms terms_of(const Submission& submission, ApplicationWatcher& watcher);

}  // namespace hibana::detail
