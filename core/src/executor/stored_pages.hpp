#pragma once

// Reading stored pages, from this executor or another, a bounded number at a time.

#include "executor/site.hpp"
#include "hibana/function_ref.hpp"

namespace hibana::detail {

using PageVisitor = FunctionRef<void(const Parcel&)>;

/// Visits a cached or loop partition. Returns false, with nothing visited, if its holder no longer
/// has it; throws `Evicted` if the holder drops it part way.
bool read_partition(Site& site, const Holding& partition, PageVisitor visit);

/// Visits what each mapper wrote for `reducer`, in the mappers' order. Its size is added to
/// `bytes_read`.
void read_shuffle(Site& site, NodeId node, const std::vector<ExecutorId>& holders, int reducer,
                  std::uint64_t& bytes_read, PageVisitor visit);

}  // namespace hibana::detail
