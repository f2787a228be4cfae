#pragma once

#include <map>
#include <vector>

#include "hibana/ml/model.hpp"
#include "model/spelling.hpp"

namespace hibana::ml::detail {

/// A history for each of `users`, in their order and spelling. It is empty for one who has none.
inline std::vector<History> chosen_histories(const std::vector<History>& all,
                                             const std::vector<Id>& users) {
  std::map<IdView, const History*> by_user;
  for (const History& history : all) by_user[history.user.view()] = &history;
  std::vector<History> chosen;
  for (const Id& user : users) {
    const History* const history = find_in_any_spelling(user.view(), [&](IdView spelled) {
      const auto found = by_user.find(spelled);
      return found == by_user.end() ? nullptr : found->second;
    });
    chosen.push_back({user, history != nullptr ? history->items : std::vector<Rated>()});
  }
  return chosen;
}

}  // namespace hibana::ml::detail
