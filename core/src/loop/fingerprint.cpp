#include "loop/fingerprint.hpp"

#include <map>
#include <vector>

#include "hibana/serial/hash.hpp"

namespace hibana::detail {

std::uint64_t fingerprint(const Plan& plan, std::uint64_t seed) {
  std::vector<NodeId> order{plan.root};
  std::map<NodeId, std::size_t> places{{plan.root, 0}};
  for (std::size_t next = 0; next < order.size(); ++next) {
    const Step& step = *plan.steps.at(order[next]);
    Writer out;  // With no attachments, it takes a broadcast's value and not its id.
    if (step.fingerprint) {
      encode(out, *step.fingerprint);
    } else {
      encode(out, step.compute);
      encode(out, step.partitions);
      encode(out, step.dependencies);
      for (const NodeId parent : step.parents) {
        const auto [place, first] = places.try_emplace(parent, order.size());
        if (first) order.push_back(parent);
        encode(out, place->second);
      }
    }
    for (const auto& chunk : std::move(out).finish()) seed = hash_bytes(chunk, seed);
  }
  return seed;
}

}  // namespace hibana::detail
