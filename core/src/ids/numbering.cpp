#include "hibana/ids/numbering.hpp"

#include <algorithm>

#include "ids/gather.hpp"
#include "ids/ranking.hpp"

namespace hibana {
namespace {

struct CodeSurvey {
  CodeExtent extent;
  std::uint64_t codes = 0;
  std::uint64_t interned = 0;

  void operator+=(const CodeSurvey& other) {
    extent = {std::min(extent.lowest, other.extent.lowest),
              std::max(extent.highest, other.extent.highest)};
    codes += other.codes;
    interned += other.interned;
  }

  /// Whether a bitmap on each partition, with its running count, is no larger than the columns.
  [[nodiscard]] bool suits_bitmap(std::uint64_t parts) const {
    constexpr std::uint64_t always = std::uint64_t{1} << 16;
    const std::uint64_t affordable = std::max(always, 16 * codes / parts);
    return interned == 0 && codes > 0 && extent.highest - extent.lowest < affordable;
  }
};

CodeSurvey survey(const IdEncoder& encoder, const IdColumns& columns) {
  CodeSurvey own{.interned = encoder.interned().size()};
  for (const auto column : columns) {
    own.codes += column.size();
    extend(own.extent, column);
  }
  return own;
}

/// The first name of each partition that has any, by which an id finds its owner.
class RangeFinder {
 public:
  explicit RangeFinder(const Gathered<IdList>& firsts) {
    for (std::uint32_t part = 0; part < firsts.size(); ++part) {
      if (!firsts[part]->empty()) ranges_.push_back({(*firsts[part])[0], part});
    }
  }

  [[nodiscard]] std::uint32_t owner_of(IdView id) const {
    const auto after = std::ranges::upper_bound(ranges_, id, {}, &Range::first);
    return after == ranges_.begin() ? 0 : std::prev(after)->owner;
  }

 private:
  struct Range {
    IdView first;
    std::uint32_t owner;
  };
  std::vector<Range> ranges_;
};

IdList consecutive_names(const IdDirectory& directory, std::span<const std::uint32_t> ranks) {
  IdList names;
  names.entries.reserve(ranks.size());
  for (const std::uint32_t rank : ranks) names.push_back(directory.name(rank));
  return names;
}

/// For each other partition, those of `ranks` that it names.
std::vector<Ranks> foreign_ranks(const IdDirectory& directory,
                                 std::span<const std::uint32_t> ranks) {
  std::vector<Ranks> foreign(directory.starts.size() - 1);
  const std::uint32_t first = directory.first_rank();
  const std::uint32_t count = directory.own_count();
  for (const std::uint32_t rank : ranks) {
    if (rank - first >= count) foreign[directory.owner_of(rank)].push_back(rank);
  }
  return foreign;
}

IdList collate_names(const IdDirectory& directory, std::span<const std::uint32_t> ranks,
                     const std::vector<IdList>& replies) {
  const std::uint32_t first = directory.first_rank();
  const std::uint32_t count = directory.own_count();
  std::vector<std::uint32_t> taken(replies.size());
  return gather_ids(ranks.size(), [&](std::size_t i) {
    if (ranks[i] - first < count) return std::pair(&directory.names, ranks[i] - first);
    const std::uint32_t owner = directory.owner_of(ranks[i]);
    return std::pair(&replies[owner], taken[owner]++);
  });
}

}  // namespace

Rounds<IdDirectory> number_ids(Peer& peer, IdEncoder& encoder, IdColumns columns) {
  const CodeSurvey all = co_await peer.sum(survey(encoder, columns));
  if (all.suits_bitmap(static_cast<std::uint64_t>(peer.count()))) {
    co_return co_await rank_by_presence(peer, columns, all.extent);
  }
  co_return co_await rank_by_sorting(peer, encoder, columns);
}

Rounds<IdList> names_of(Peer& peer, const IdDirectory& directory,
                        std::span<const std::uint32_t> ranks) {
  if (directory.first_number) co_return consecutive_names(directory, ranks);
  auto asked = co_await peer.exchange(foreign_ranks(directory, ranks));
  std::vector<IdList> replies;
  for (auto& wanted : asked) {
    replies.push_back(gather_ids(wanted.size(), [&, first = directory.first_rank()](std::size_t i) {
      return std::pair(&directory.names, wanted[i] - first);
    }));
    release(wanted);
  }
  co_return collate_names(directory, ranks, co_await peer.exchange(std::move(replies)));
}

Rounds<Ranks> ranks_of(Peer& peer, const IdDirectory& directory, const IdList& ids) {
  IdList first;
  if (directory.own_count() > 0) first.push_back(directory.name(directory.first_rank()));
  const auto firsts = co_await peer.all_gather(std::move(first));
  const RangeFinder ranges(firsts);

  Ranks ranks(ids.size());  // Until the replies come, the owner of each id.
  std::vector<IdList> outgoing(firsts.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ranks[i] = ranges.owner_of(ids[i]);
    outgoing[ranks[i]].push_back(ids[i]);
  }
  std::vector<Ranks> replies;
  for (const IdList& wanted : co_await peer.exchange(std::move(outgoing))) {
    Ranks& reply = replies.emplace_back(wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      reply[i] = directory.find(wanted[i]).value_or(unknown_rank);
    }
  }
  replies = co_await peer.exchange(std::move(replies));
  std::vector<std::size_t> taken(replies.size());
  for (std::uint32_t& rank : ranks) rank = replies[rank][taken[rank]++];
  co_return std::move(ranks);
}

}  // namespace hibana
