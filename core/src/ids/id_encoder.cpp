#include "hibana/ids/id_encoder.hpp"

#include <array>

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

  [[nodiscard]] bool is_hash() const { return words[2] == hash_tag; }
  friend bool operator==(const Key& left, const Key& right) {
    return std::memcmp(&left, &right, sizeof(Key)) == 0;
  }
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

std::uint64_t hash_of(const Key& key) {
  constexpr std::uint64_t odd_constant = 0x9E37'79B9'7F4A'7C15;
  const std::uint64_t low = key.words[0] | (std::uint64_t{key.words[1]} << 32);
  const std::uint64_t mixed = (low ^ (key.words[2] * odd_constant)) * odd_constant;
  return (mixed ^ (mixed >> 32)) * odd_constant;
}

}  // namespace

/// From keys to positions, by linear probing. A library's table would do, but none lets a caller
/// prefetch a slot, and waiting for memory is nearly all that a large table costs.
class IdEncoder::Index {
 public:
  void prefetch(const Key& key) const { __builtin_prefetch(&slots_[hash_of(key) >> shift_]); }

  /// The position in `ids` of the id with this key. If there is none, `id` is added.
  std::uint32_t find_or_add(const Key& key, IdView id, IdList& ids) {
    Slot& slot = slot_for(key);
    if (slot.position != vacant) return slot.position;
    const auto position = static_cast<std::uint32_t>(ids.size());
    if (position == first_interned - 1) {
      throw InputError("one partition holds over 2147483647 ids; use more partitions");
    }
    slot = {key, position};
    ids.push_back(id);
    if (ids.size() > slots_.size() / 8 * 5) grow();
    return position;
  }

 private:
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};
  static constexpr int first_bits = 4;

  struct Slot {
    Key key{};
    std::uint32_t position = vacant;
  };

  Slot& slot_for(const Key& key) {
    std::size_t at = hash_of(key) >> shift_;
    while (slots_[at].position != vacant && slots_[at].key != key)
      at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  /// A slot is chosen by the top bits of a hash, so this writes the new table from end to end.
  void grow() {
    const Array<Slot> old = std::exchange(slots_, Array<Slot>(2 * slots_.size()));
    --shift_;
    for (const Slot& slot : old) {
      if (slot.position != vacant) slot_for(slot.key) = slot;
    }
  }

  Array<Slot> slots_ = Array<Slot>(std::size_t{1} << first_bits);
  int shift_ = 64 - first_bits;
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
  // Two texts with one hash take consecutive keys.
  for (Key key = key_of(id);; ++key.words[0]) {
    const std::uint32_t position = index_->find_or_add(key, id, interned_);
    if (!key.is_hash() || interned_[position] == id) return first_interned + position;
  }
}

void IdEncoder::Batch::finish() {
  Index& index = *encoder_.index_;
  const std::size_t size = std::exchange(size_, 0);
  std::array<Key, capacity> keys;
  for (std::size_t i = 0; i < size; ++i) keys[i] = key_of(ids_[i]);
  for (std::size_t i = 0; i < size; ++i) index.prefetch(keys[i]);
  for (std::size_t i = 0; i < size; ++i) {
    *codes_[i] = first_interned + index.find_or_add(keys[i], ids_[i], encoder_.interned_);
  }
  for (std::size_t i = 0; i < size; ++i) {
    if (keys[i].is_hash()) __builtin_prefetch(encoder_.decode(*codes_[i]).text().data());
  }
  for (std::size_t i = 0; i < size; ++i) {
    if (keys[i].is_hash() && encoder_.decode(*codes_[i]) != ids_[i])
      *codes_[i] = encoder_.intern(ids_[i]);
  }
}

}  // namespace hibana
