#pragma once

#include <cstdint>
#include <utility>

#include "hibana/serial/closure.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana {
namespace detail {

void check_partition_count(int partitions);
[[noreturn]] void throw_no_such_partition(std::int64_t partition, int partitions);

/// Tables index by a hash's own bits, so the partition comes from a second scrambling.
template <class Key>
struct ByHash {
  static std::int64_t operator()(const Key& key, int partitions) {
    return static_cast<std::int64_t>(
        (mix(Hash{}(key)) >> 32U) * static_cast<std::uint64_t>(partitions) >> 32U);
  }
};

}  // namespace detail

/// Says which partition holds each key. Datasets with equal partitioners are grouped and joined
/// with no shuffle.
template <class Key>
class Partitioner {
 public:
  /// By the key's hash. A count converts to this wherever a partitioner is asked for.
  Partitioner(int partitions) : Partitioner(partitions, detail::ByHash<Key>{}, partitions) {}

  /// Puts a key in partition `place(key, args...)`, from 0 to below `partitions`.
  template <class F, class... Args>
  Partitioner(int partitions, F place, Args... args)
      : partitions_(partitions),
        place_(Place::bind(place, std::move(args)...)),
        by_range_(requires { F::by_range; }) {
    detail::check_partition_count(partitions);
  }

  [[nodiscard]] int partitions() const { return partitions_; }
  /// On the driver, whether each partition has one stretch of the sorted keys.
  [[nodiscard]] bool by_range() const { return by_range_; }

  int operator()(const Key& key) const {
    const std::int64_t partition = place_(key);
    if (partition < 0 || partition >= partitions_) {
      detail::throw_no_such_partition(partition, partitions_);
    }
    return static_cast<int>(partition);
  }

  /// The same count, function and arguments.
  bool operator==(const Partitioner& other) const { return encoded() == other.encoded(); }

 private:
  friend struct Codec<Partitioner>;
  using Place = detail::Closure<std::int64_t(const Key&)>;

  Partitioner() = default;

  [[nodiscard]] Chunks encoded() const {
    detail::Attachments by_name;  // Broadcasts are equal if they are the same one.
    Writer out(&by_name);
    encode(out, *this);
    return std::move(out).finish();
  }

  int partitions_ = 0;
  Place place_;
  bool by_range_ = false;
};

template <class Key>
struct Codec<Partitioner<Key>> {
  static void encode(Writer& out, const Partitioner<Key>& partitioner) {
    hibana::encode(out, partitioner.partitions_);
    hibana::encode(out, partitioner.place_);
  }
  static Partitioner<Key> decode(Reader& in) {
    Partitioner<Key> partitioner;
    partitioner.partitions_ = hibana::decode<int>(in);
    partitioner.place_ = hibana::decode<typename Partitioner<Key>::Place>(in);
    return partitioner;
  }
};

}  // namespace hibana
