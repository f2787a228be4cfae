#include "hibana/ids/id_encoder.hpp"

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstring>

#include "hibana/errors.hpp"

namespace hibana {
namespace {

/// A number or up to 11 bytes of text, held whole, or else a hash of the text. The last byte says
/// which. With its code, a key fills 16 bytes, and most lookups touch nothing else.
struct Key {
  static constexpr std::size_t longest_whole = 11;
  static constexpr std::uint32_t number_tag = 0xFEU << 24;
  static constexpr std::uint32_t hash_tag = 0xFFU << 24;

  std::array<std::uint32_t, 3> words;

  friend bool operator==(const Key&, const Key&) = default;
};

Key key_of(std::uint64_t value, std::uint32_t tag) {
  return {{static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 32), tag}};
}

Key key_of(IdView id) {
  if (id.is_number()) return key_of(static_cast<std::uint64_t>(id.number()), Key::number_tag);
  const std::string_view text = id.text();
  if (text.size() > Key::longest_whole) return key_of(id.hash(), Key::hash_tag);
  std::uint64_t low = 0;
  std::uint32_t high = 0;
  if (text.size() >= sizeof low) {
    std::memcpy(&low, text.data(), sizeof low);
    std::memcpy(&high, text.data() + text.size() - sizeof high, sizeof high);
  } else {
    for (const char c : text) low = (low << 8) | static_cast<unsigned char>(c);
  }
  return key_of(low, (high >> 8) | static_cast<std::uint32_t>(text.size() << 24));
}

struct KeyHash {
  std::size_t operator()(const Key& key) const {
    // The table mixes the bits further.
    return (key.words[0] | (std::uint64_t{key.words[1]} << 32)) ^
           (key.words[2] * 0x9E37'79B9'7F4A'7C15U);
  }
};

}  // namespace

struct IdEncoder::Index {
  using Entry = std::pair<const Key, std::uint32_t>;
  using Allocator = detail::ArrayAllocator<Entry>;

  boost::unordered_flat_map<Key, std::uint32_t, KeyHash, std::equal_to<>, Allocator> positions;
};

IdEncoder::IdEncoder() : index_(std::make_unique<Index>()) {}
IdEncoder::IdEncoder(IdEncoder&&) noexcept = default;
IdEncoder& IdEncoder::operator=(IdEncoder&&) noexcept = default;
IdEncoder::~IdEncoder() = default;

IdList IdEncoder::take_interned() {
  index_ = std::make_unique<Index>();
  return std::exchange(interned_, {});
}

std::uint32_t IdEncoder::intern(IdView id) {
  const auto next = static_cast<std::uint32_t>(interned_.size());
  if (next == first_interned - 1) {
    throw InputError("one partition holds over 2147483647 ids; use more partitions");
  }
  // Two texts with one hash take consecutive keys.
  for (Key key = key_of(id);; ++key.words[0]) {
    const auto [entry, added] = index_->positions.try_emplace(key, next);
    if (added) interned_.push_back(id);
    if (added || key.words[2] != Key::hash_tag || interned_[entry->second] == id) {
      return first_interned + entry->second;
    }
  }
}

}  // namespace hibana
