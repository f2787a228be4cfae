#include "executor/core_claims.hpp"

namespace hibana::detail {

void CoreClaims::claim() {
  const std::scoped_lock lock(mutex_);
  cpu_set_t allowed;
  if (CPU_ISSET(sched_getcpu(), &claimed_) && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    cpu_set_t unclaimed;
    CPU_XOR(&unclaimed, &allowed, &claimed_);
    CPU_AND(&unclaimed, &unclaimed, &allowed);
    // An empty set is refused, which leaves the thread where it is.
    if (sched_setaffinity(0, sizeof unclaimed, &unclaimed) == 0)
      sched_setaffinity(0, sizeof allowed, &allowed);
  }
  CPU_SET(sched_getcpu(), &claimed_);
}

}  // namespace hibana::detail
