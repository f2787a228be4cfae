#pragma once

// The two sides of a shuffle that combines values by key.

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <utility>
#include <vector>

#include "hibana/plan/node.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::detail {

/// One entry for each key, in the order of first appearance or of the table: either way a function
/// of the input's order alone.
template <class Key, class Value>
class Combiner {
 public:
  template <class Entry>
  void add(Entry&& entry, const auto& combine, const auto&... args) {
    // `try_emplace` moves from its arguments only if it inserts.
    auto [place, fresh] = table_.try_emplace(std::forward_like<Entry>(entry.first),
                                             std::forward_like<Entry>(entry.second));
    if (!fresh) {
      place->second =
          combine(std::move(place->second), std::forward_like<Entry>(entry.second), args...);
    }
  }

  void drain(auto visit) {
    for (auto& [key, value] : table_) visit(std::pair<Key, Value>(key, std::move(value)));
  }

 private:
  boost::unordered_flat_map<Key, Value, Hash> table_;
};

/// The table indexes by a hash's high bits, so the reducer comes from a second scrambling.
template <class Key>
std::size_t reducer_of(const Key& key, int reducers) {
  return mix(Hash{}(key)) % static_cast<std::uint64_t>(reducers);
}

template <class Key, class Value>
struct CombineAndSplit {
  using Entry = std::pair<Key, Value>;

  static std::vector<Parcel> operator()(Task& task, int reducers, const auto&... combine) {
    Combiner<Key, Value> combiner;
    for_each_element<Entry>(
        task, 0, [&]<class V>(V&& entry) { combiner.add(std::forward<V>(entry), combine...); });
    std::vector<Block<Entry>> blocks(static_cast<std::size_t>(reducers));
    combiner.drain([&](Entry&& entry) {
      blocks[reducer_of(entry.first, reducers)].push_back(std::move(entry));
    });
    std::vector<Parcel> parcels;
    parcels.reserve(blocks.size());
    for (auto& block : blocks)
      parcels.push_back(block.empty() ? Parcel() : Parcel::of(std::move(block)));
    return parcels;
  }
};

template <class Key, class Value>
struct MergeCombined {
  using Entry = std::pair<Key, Value>;

  static void operator()(Task& task, Sink sink, const auto&... combine) {
    Combiner<Key, Value> combiner;
    task.read_blocks([&](const Parcel& parcel) {
      const auto block = parcel.share<Block<Entry>>();
      for (const Entry& entry : *block) combiner.add(entry, combine...);
    });
    Output<Entry> output(sink);
    combiner.drain([&](Entry&& entry) { output.push(std::move(entry)); });
    output.flush();
  }
};

}  // namespace hibana::detail
