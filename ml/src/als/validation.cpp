#include "als/validation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "als/equations.hpp"
#include "hibana/errors.hpp"
#include "kernels/products.hpp"
#include "parallel/global_sums.hpp"
#include "query/ranking_metrics.hpp"

namespace hibana::ml::detail {
namespace {

void require_cases(const RatingBlocks& training, std::uint64_t cases) {
  if (cases > 0 && training.summary.ratings > 0) return;
  throw InputError("there are too few ratings to hold that share out; change --validation");
}

class ErrorJudge final : public Judge {
 public:
  ErrorJudge(const RatingBlocks& training, const SparseRows& held_out, std::uint64_t count)
      : training_(training), held_out_(held_out), count_(count) {}

  Rounds<double> score(Peer& peer, AlsState& state) override {
    auto& [users, items] = state.tables;
    co_await share_factors(peer, training_.items, items);
    const RatingSummary& summary = training_.summary;
    const double scale = rating_scale(summary);
    const auto add = [&](Share share, ExactSums& sums) {
      for (std::size_t user = share.begin; user < share.end; ++user) {
        const float* const x = users[user];
        for (const auto [item, rating] :
             std::views::zip(held_out_.columns_of(user), held_out_.values_of(user))) {
          const double z = std::transform_reduce(x, x + users.width, items[item], 0.0F);
          const double guess =
              std::clamp(summary.mean + (scale * z), summary.lowest, summary.highest);
          const double error = (guess - rating) / scale;
          sums[0] += std::min(error * error, 1e9);
        }
      }
    };
    const ExactSums sums = co_await global_sums(peer, 1, held_out_.rows(), 256, add);
    co_return std::sqrt(sums.value(0) / static_cast<double>(count_)) * scale;
  }

 private:
  const RatingBlocks& training_;
  const SparseRows& held_out_;
  std::uint64_t count_;
};

/// Judges the lists of a panel of users. The panel's factors go to every partition, which ranks its
/// own items, and each user's owner merges the lists. So no partition needs all the items.
class RankingJudge final : public Judge {
 public:
  explicit RankingJudge(const RatingBlocks& training) : training_(training) {}

  Rounds<> seat_panel(Peer& peer, const SparseRows& held_out) {
    constexpr std::uint32_t largest_panel = 8192;
    const auto& [users, items, summary] = training_;
    const std::uint32_t every = 1 + (summary.users / largest_panel);
    std::vector<Places> seen;
    for (std::size_t row = 0; row < users.rows(); ++row) {
      if ((users.first + row) % every != 0 || users.ratings.length(row) == 0) continue;
      Member member{.row = row};
      for (const auto [slot, value] :
           std::views::zip(held_out.columns_of(row), held_out.values_of(row))) {
        const bool relevant = summary.values == Values::counts ? value > 0 : value >= summary.mean;
        if (relevant) member.relevant.push_back(items.place_of(slot));
      }
      if (member.relevant.empty()) continue;
      members_.push_back(std::move(member));
      Places& places = seen.emplace_back();
      for (const auto slot : users.ratings.columns_of(row)) places.push_back(items.place_of(slot));
    }
    for (const auto& theirs : co_await peer.all_gather(std::move(seen))) {
      for (const Places& places : *theirs) {
        Places& rows = seen_here_.emplace_back();
        for (const std::uint32_t place : places) {
          if (place - items.first < items.rows()) rows.push_back(place - items.first);
        }
      }
    }
    require_cases(training_, seen_here_.size());
  }

  Rounds<double> score(Peer& peer, AlsState& state) override {
    auto& [users, items] = state.tables;
    Array<float> rows;
    for (const Member& member : members_) {
      rows.append_range(std::span(users[member.row], users.width));
    }
    const auto panel = co_await peer.all_gather(std::move(rows));
    const auto lists = co_await peer.exchange(rank_own_items(peer.threads(), panel, items));

    auto sums = RankingSums::over(training_.summary.items);
    for (std::size_t member = 0; member < members_.size(); ++member) {
      List merged;
      for (const std::vector<List>& theirs : lists) merged.append_range(theirs[member]);
      std::ranges::stable_sort(merged, std::greater{}, &kernels::Candidate::score);
      merged.resize(std::min(merged.size(), length));
      sums.add(merged, members_[member].relevant, length);
    }
    const ExactSum total = co_await peer.sum(sums.ndcg);
    co_return total.value() / static_cast<double>(seen_here_.size());
  }

 private:
  static constexpr std::size_t length = 10;
  using Places = std::vector<std::uint32_t>;

  struct Member {
    std::size_t row = 0;
    std::vector<std::uint64_t> relevant;
  };

  /// For each partition, a list for each of its members.
  std::vector<std::vector<List>> rank_own_items(int threads, const Gathered<Array<float>>& panel,
                                                const FactorTable& items) const {
    std::vector<kernels::Selection> selections;
    for (const auto& rows : panel) {
      for (std::size_t at = 0; at < rows->size(); at += items.width) {
        selections.push_back({.factors = &(*rows)[at], .excluded = seen_here_[selections.size()]});
      }
    }
    for_each_share(threads, selections.size(), kernels::selection_block, [&](Share share) {
      kernels::select_best(items.own_factors(), length,
                           std::span(selections).subspan(share.begin, share.end - share.begin));
    });
    std::vector<std::vector<List>> lists;
    auto next = selections.begin();
    for (const auto& rows : panel) {
      for (List& list : lists.emplace_back(rows->size() / items.width)) {
        list = std::move((next++)->best);
        for (kernels::Candidate& candidate : list) candidate.item += training_.items.first;
      }
    }
    return lists;
  }

  const RatingBlocks& training_;
  std::vector<Member> members_;    // This partition's.
  std::vector<Places> seen_here_;  // For the whole panel, the own items' rows that each has seen.
};

}  // namespace

Rounds<std::unique_ptr<Judge>> make_judge(Peer& peer, Method method, const RatingBlocks& training,
                                          const SparseRows& held_out) {
  if (method == Method::explicit_als) {
    const std::uint64_t count = co_await peer.sum(held_out.entries());
    require_cases(training, count);
    co_return std::make_unique<ErrorJudge>(training, held_out, count);
  }
  auto judge = std::make_unique<RankingJudge>(training);
  co_await judge->seat_panel(peer, held_out);
  co_return std::move(judge);
}

bool improves(Method method, double score, double best) {
  return method == Method::implicit_als ? score > best * 1.001 : score < best * 0.9999;
}

std::size_t best_place(Method method, std::span<const double> scores) {
  std::size_t best = 0;
  for (std::size_t place = 1; place < scores.size(); ++place) {
    if (improves(method, scores[place], scores[best])) best = place;
  }
  return best;
}

bool has_stalled(Method method, std::span<const double> scores) {
  constexpr std::size_t patience = 5;
  return scores.size() > best_place(method, scores) + patience;
}

}  // namespace hibana::ml::detail
