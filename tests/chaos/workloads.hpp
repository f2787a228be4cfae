#pragma once

#include <array>
#include <string>

#include "hibana/context.hpp"
#include "support/scratch_folder.hpp"

namespace hibana::testing {

struct Workload {
  const char* name;
  /// Writes the file "input", if it needs one.
  void (*prepare)(const ScratchFolder& folder);
  /// Returns every byte of the output, in order.
  std::string (*run)(Context& context, const std::string& input, const std::string& output);
};

extern const std::array<Workload, 5> workloads;

}  // namespace hibana::testing
