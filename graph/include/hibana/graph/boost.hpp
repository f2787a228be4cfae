#pragma once

// Everything for Boost.Graph, which no other header includes.

#include "hibana/graph/boost/concepts.hpp"
#include "hibana/graph/boost/convert.hpp"
