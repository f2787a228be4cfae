#pragma once

#include <unordered_map>

#include "hibana/serial/hash.hpp"

namespace hibana {

/// A standard hash map that takes every key that a dataset does, plain structs included.
template <class Key, class Value>
using KeyMap = std::unordered_map<Key, Value, Hash, SameKey>;

}  // namespace hibana
