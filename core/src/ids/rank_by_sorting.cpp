// Each partition sorts its distinct ids and cuts them at splitters drawn from everyone's samples.
// The owner of a range merges what it receives and answers with ranks. No partition sees all ids.

#include <algorithm>
#include <queue>
#include <ranges>

#include "hibana/errors.hpp"
#include "ids/gather.hpp"
#include "ids/ranking.hpp"

namespace hibana {
namespace {

void intern_small_numbers(IdEncoder& encoder, const IdColumns& columns) {
  IdEncoder::Batch batch(encoder);
  for (const auto column : columns) {
    for (std::uint32_t& code : column) {
      if (code < IdEncoder::first_interned) batch.intern(IdView::of_number(code), code);
    }
  }
  batch.finish();
}

IdList sample_of(const IdList& ids, const Ranks& order) {
  const std::size_t samples = std::min<std::size_t>(order.size(), 64);
  IdList sample;
  for (std::size_t i = 0; i < samples; ++i)
    sample.push_back(ids[order[i * order.size() / samples]]);
  return sample;
}

/// For each partition, the ids in its range, ascending.
std::vector<IdList> split_by_range(const IdList& ids, const Ranks& order,
                                   const Gathered<IdList>& samples) {
  std::vector<IdView> pooled;
  for (const auto& sample : samples) {
    for (std::size_t i = 0; i < sample->size(); ++i) pooled.push_back((*sample)[i]);
  }
  std::ranges::sort(pooled);
  const std::size_t parts = samples.size();
  std::vector<IdList> outgoing;
  auto begin = order.begin();
  for (std::size_t part = 1; part <= parts; ++part) {
    const auto end = std::partition_point(begin, order.end(), [&](std::uint32_t position) {
      return part == parts || ids[position] < pooled[part * pooled.size() / parts];
    });
    outgoing.push_back(gather_ids(static_cast<std::size_t>(end - begin), [&](std::size_t i) {
      return std::pair(&ids, begin[static_cast<std::ptrdiff_t>(i)]);
    }));
    begin = end;
  }
  return outgoing;
}

/// Merges sorted lists into `names`, and returns where each id of each list ended up.
std::vector<Ranks> merge_into(IdList& names, std::vector<IdList> lists) {
  using Head = std::pair<IdView, std::size_t>;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  std::vector<Ranks> places(lists.size());
  const auto advance = [&](std::size_t list) {
    const std::size_t next = places[list].size();
    if (next < lists[list].size()) heads.emplace(lists[list][next], list);
  };
  for (std::size_t list = 0; list < lists.size(); ++list) {
    places[list].reserve(lists[list].size());
    advance(list);
  }
  while (!heads.empty()) {
    const auto [id, list] = heads.top();
    heads.pop();
    if (names.empty() || names[names.size() - 1] != id) names.push_back(id);
    places[list].push_back(static_cast<std::uint32_t>(names.size() - 1));
    advance(list);
  }
  return places;
}

std::vector<std::uint32_t> starts_of(const Gathered<std::size_t>& counts) {
  std::vector<std::uint32_t> starts = {0};
  for (const auto& count : counts) {
    if (*count >= unknown_rank - starts.back()) {
      throw InputError("there are more distinct ids than the limit of 4294967294");
    }
    starts.push_back(starts.back() + static_cast<std::uint32_t>(*count));
  }
  return starts;
}

}  // namespace

Rounds<IdDirectory> rank_by_sorting(Peer& peer, IdEncoder& encoder, const IdColumns& columns) {
  intern_small_numbers(encoder, columns);
  IdList ids = encoder.take_interned();
  const Ranks order = ids.natural_order();
  const auto samples = co_await peer.all_gather(sample_of(ids, order));
  auto outgoing = split_by_range(ids, order, samples);
  release(ids);

  IdDirectory directory{.partition = static_cast<std::uint32_t>(peer.index())};
  auto places = merge_into(directory.names, co_await peer.exchange(std::move(outgoing)));
  const auto answers = co_await peer.exchange(std::move(places), directory.names.size());
  directory.starts = starts_of(answers.summaries);

  Ranks rank_of(order.size());
  auto position = order.begin();
  for (const auto [start, answer] : std::views::zip(directory.starts, answers.inbox)) {
    for (const std::uint32_t place : answer) rank_of[*position++] = start + place;
  }
  for (const auto column : columns) {
    for (std::uint32_t& code : column) code = rank_of[code - IdEncoder::first_interned];
  }
  co_return directory;
}

}  // namespace hibana
