#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <string_view>
#include <utility>

#include "hibana/array.hpp"

namespace hibana::graph {

/// A hash table that lies on huge pages once it is large, so that a lookup seldom misses the TLB.
template <class Value>
using NameMap = boost::unordered_flat_map<
    std::string_view, Value, boost::hash<std::string_view>, std::equal_to<>,
    typename Array<std::pair<const std::string_view, Value>>::allocator_type>;

}  // namespace hibana::graph
