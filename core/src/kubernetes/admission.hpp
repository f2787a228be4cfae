#pragma once

// What can be known before anything is made. Each check throws `InputError`.

#include <string>
#include <vector>

#include "kubernetes/api.hpp"

namespace hibana::detail::kubernetes {

struct Demand {
  Json pod;
  int count = 1;
  std::string noun;  ///< Such as `executor`.
};

/// That the user has these rights, each such as `create pods`, in the namespace.
void require_rights(Api& api, const std::vector<std::string>& rights);

/// That the server would accept the pods, some node could hold each, and the quotas could hold
/// them all. Nodes and quotas count only if the user may read them.
void require_room(Api& api, const std::vector<Demand>& demands);

/// Whether a refusal is only for the lack of room in a quota at this moment.
bool quota_is_full(const Reply& reply);

}  // namespace hibana::detail::kubernetes
