#pragma once

// Where demands go, what failures do to them, and what a change to the network moves.

#include "hibana/graph/traffic/check.hpp"
#include "hibana/graph/traffic/compare.hpp"
#include "hibana/graph/traffic/failures.hpp"
#include "hibana/graph/traffic/loads.hpp"
