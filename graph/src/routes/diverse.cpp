// The cheapest pair with no risk in common, by branch and bound. A risk is a group or a cable.
// A case bans some risks from each route, and its bound is the cost of the best two routes under
// those bans. If they share a risk, one of them must do without it, which makes two narrower cases.
// Every shared risk is tried, and the one that raises the bounds most is taken: so a risk that no
// route can avoid ends the search at once. The cheapest link-disjoint pair is a floor under it all.

#include <algorithm>
#include <iterator>
#include <queue>
#include <string>
#include <tuple>
#include <utility>

#include "hibana/errors.hpp"
#include "routes/pairs.hpp"

namespace hibana::graph {
namespace {

/// The groups by their positions, and after them the cables.
using SharedRisk = std::size_t;
using SharedRisks = std::vector<SharedRisk>;

Cost total(const TrailPair& pair) { return pair[0].cost + pair[1].cost; }

struct Case {
  TrailPair trails;
  std::array<SharedRisks, 2> bans;

  /// The lowest bound is first, and of equals the narrowest case.
  bool operator<(const Case& other) const {
    return std::pair(total(other.trails), bans[0].size() + bans[1].size()) <
           std::pair(total(trails), other.bans[0].size() + other.bans[1].size());
  }
};

class DiverseSearch {
 public:
  DiverseSearch(GuidedSearch& search, std::uint64_t budget)
      : search_(search), atlas_(search.atlas), budget_(budget) {
    for (SharedRisk group = 0; group < atlas_.groups.size(); ++group) {
      for (const LinkId link : atlas_.groups[group].links) memberships_.emplace_back(link, group);
    }
    std::ranges::sort(memberships_);
  }

  std::optional<TrailPair> run(const TrailPair& link_disjoint) {
    if (shared_risks(link_disjoint).empty()) return link_disjoint;
    floor_ = total(link_disjoint);
    for (const Trail& trail : link_disjoint) find_partner(trail);
    const Trail cheapest = avoiding({}).value();
    cases_.push({.trails = {cheapest, cheapest}});
    while (!cases_.empty()) {
      floor_ = std::max(floor_, total(cases_.top().trails));
      if (floor_ >= ceiling()) break;
      const Case first = cases_.top();
      cases_.pop();
      split(first);
    }
    return best_;
  }

 private:
  [[nodiscard]] Cost ceiling() const { return best_ ? total(*best_) : unreachable; }

  /// Ascending.
  SharedRisks risks_of(const Trail& trail) {
    SharedRisks risks;
    for (const ArcId arc : trail.arcs) {
      const LinkId link = atlas_.arcs[arc].link;
      risks.push_back(atlas_.groups.size() + atlas_.links[link].cable);
      for (const auto& [member, group] :
           std::ranges::equal_range(memberships_, link, {}, &Membership::first)) {
        risks.push_back(group);
      }
    }
    steps_ += risks.size();
    std::ranges::sort(risks);
    risks.erase(std::ranges::unique(risks).begin(), risks.end());
    return risks;
  }

  SharedRisks shared_risks(const TrailPair& pair) {
    SharedRisks shared;
    std::ranges::set_intersection(risks_of(pair[0]), risks_of(pair[1]), std::back_inserter(shared));
    return shared;
  }

  void block(const SharedRisks& risks, bool blocked) {
    const auto block_cable = [&](std::size_t link) {
      const ArcId arc = atlas_.links[link].arc;
      search_.blocked_arcs[arc] = blocked;
      if (const ArcId other = atlas_.arcs[arc].opposite; other != no_arc) {
        search_.blocked_arcs[other] = blocked;
      }
      steps_ += blocked ? 1 : 0;
    };
    for (const SharedRisk risk : risks) {
      if (risk < atlas_.groups.size()) {
        std::ranges::for_each(atlas_.groups[risk].links, block_cable);
      } else {
        block_cable(risk - atlas_.groups.size());
      }
    }
  }

  std::optional<Trail> avoiding(const SharedRisks& risks) {
    if (steps_ + search_.visits() > budget_) give_up();
    block(risks, true);
    auto trail = search_.find(search_.start);
    block(risks, false);
    return trail;
  }

  /// Any pair that is found early prunes the cases that cannot beat it.
  void find_partner(const Trail& trail) {
    auto partner = avoiding(risks_of(trail));
    if (partner && trail.cost + partner->cost < ceiling()) best_ = {trail, std::move(*partner)};
  }

  /// The cases in which one route does without `risk`, if they could beat the best pair so far.
  std::vector<Case> narrow(const Case& wider, SharedRisk risk) {
    std::vector<Case> narrower;
    // With the same bans on both routes, the second case would mirror the first.
    for (std::size_t side = 0; side < (wider.bans[0] == wider.bans[1] ? 1U : 2U); ++side) {
      SharedRisks bans = wider.bans[side];
      bans.insert(std::ranges::lower_bound(bans, risk), risk);
      auto trail = avoiding(bans);
      if (!trail || trail->cost + wider.trails[1 - side].cost >= ceiling()) continue;
      narrower.push_back(
          {{std::move(*trail), wider.trails[1 - side]}, {std::move(bans), wider.bans[1 - side]}});
    }
    return narrower;
  }

  void split(const Case& wider) {
    for (const Trail& trail : wider.trails) find_partner(trail);
    std::vector<Case> chosen;
    std::optional<std::pair<bool, Cost>> best_gain;
    for (const SharedRisk risk : shared_risks(wider.trails)) {
      auto narrower = narrow(wider, risk);
      if (narrower.empty()) return;
      // One case is better than two, and then a higher bound than a lower.
      const std::pair gain(narrower.size() == 1,
                           std::min(total(narrower.front().trails), total(narrower.back().trails)));
      if (gain <= best_gain) continue;
      best_gain = gain;
      chosen = std::move(narrower);
    }
    for (Case& next : chosen) cases_.push(std::move(next));
  }

  [[noreturn]] void give_up() const {
    const std::string least = atlas_.decimal(floor_).str();
    throw InputError(
        atlas_.source + ": the search for the cheapest group-disjoint pair from " +
        atlas_.name(search_.start).str() + " to " + atlas_.name(search_.end).str() +
        " passed its budget of " + std::to_string(budget_) + " steps; " +
        (best_ ? "that pair costs from " + least + " to " + atlas_.decimal(ceiling()).str()
               : "if there is such a pair, it costs at least " + least) +
        "; raise --budget to go on");
  }

  using Membership = std::pair<LinkId, SharedRisk>;

  GuidedSearch& search_;
  const Atlas& atlas_;
  std::uint64_t budget_;
  std::uint64_t steps_ = 0;  // Besides the vertices that the searches visit.
  std::vector<Membership> memberships_;
  std::priority_queue<Case> cases_;
  std::optional<TrailPair> best_;
  Cost floor_ = 0;  // No pair is cheaper.
};

}  // namespace

std::optional<TrailPair> cheapest_diverse_pair(GuidedSearch& search, std::uint64_t budget) {
  const auto link_disjoint = cheapest_pair(search, false);
  if (!link_disjoint) return std::nullopt;
  return DiverseSearch(search, budget).run(*link_disjoint);
}

}  // namespace hibana::graph
