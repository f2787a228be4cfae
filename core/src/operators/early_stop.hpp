#pragma once

#include "plan/failure.hpp"

namespace hibana::detail {

/// Calls `read(stop)`, which ends where a sink calls `stop()`. Such calls may nest along a chain,
/// and each catches only its own.
template <class Read>
void read_until_stopped(Read read) {
  try {
    read([&] { throw Enough{&read}; });
  } catch (const Enough& stop) {
    if (stop.reader != &read) throw;
  }
}

}  // namespace hibana::detail
