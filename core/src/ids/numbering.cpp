#include "hibana/ids/numbering.hpp"

#include <algorithm>


#include "ids/ranking.hpp"

namespace hibana {
namespace {

struct CodeSurvey {
  CodeExtent extent;
  std::uint64_t codes = 0;
  std::uint64_t interned = 0;

  void operator+=(const CodeSurvey& other) {
    extent = {std::min(extent.lowest, other.extent.lowest), std::max(extent.highest, other.extent.highest)};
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

void make_room(IdList& list, std::size_t size) { list.entries.reserve(size); }
void make_room(Array<std::uint32_t>& list, std::size_t size) { list.reserve(size); }

template <class Answers>
Answers collate(const auto& questions, const std::vector<Answers>& replies, std::uint32_t self,
                auto owner_of, auto answer) {
  Answers answers;
  make_room(answers, questions.size());
  std::vector<std::size_t> taken(replies.size());
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const std::uint32_t owner = owner_of(questions[i]);
    answers.push_back(owner == self ? answer(questions[i]) : replies[owner][taken[owner]++]);
  }
  return answers;
}

/// Has `owner_of(question)` reply to each question with `answer(question)`, and returns the replies
/// in the order of the questions. A partition answers its own questions on the spot.
template <class Questions, class Answers>
Rounds<Answers> ask_owners(Peer& peer, const auto& questions, auto owner_of, auto answer) {
  const auto parts = static_cast<std::size_t>(peer.count());
  const auto self = static_cast<std::uint32_t>(peer.index());
  std::vector<Questions> outgoing(parts);
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const std::uint32_t owner = owner_of(questions[i]);
    if (owner != self) outgoing[owner].push_back(questions[i]);
  }
  auto asked = co_await peer.exchange(std::move(outgoing));
  std::vector<Answers> replies(parts);
  for (std::size_t part = 0; part < parts; ++part) {
    make_room(replies[part], asked[part].size());
    for (std::size_t i = 0; i < asked[part].size(); ++i) {
      replies[part].push_back(answer(asked[part][i]));
    }
    release(asked[part]);
  }
  replies = co_await peer.exchange(std::move(replies));
  co_return collate<Answers>(questions, replies, self, owner_of, answer);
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
  if (directory.first_number) {
    IdList names;
    names.entries.reserve(ranks.size());
    for (const std::uint32_t rank : ranks) names.push_back(directory.name(rank));
    co_return names;
  }
  co_return co_await ask_owners<Array<std::uint32_t>, IdList>(
      peer, ranks, [&](std::uint32_t rank) { return directory.owner_of(rank); },
      [&](std::uint32_t rank) { return directory.name(rank); });
}

Rounds<Array<std::uint32_t>> ranks_of(Peer& peer, const IdDirectory& directory, const IdList& ids) {
  IdList first;
  if (directory.own_count() > 0) first.push_back(directory.name(directory.first_rank()));
  const auto firsts = co_await peer.all_gather(std::move(first));
  const RangeFinder ranges(firsts);
  co_return co_await ask_owners<IdList, Array<std::uint32_t>>(
      peer, ids, [&](IdView id) { return ranges.owner_of(id); },
      [&](IdView id) { return directory.find(id).value_or(unknown_rank); });
}

}  // namespace hibana
