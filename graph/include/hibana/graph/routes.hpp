#pragma once

// Every question about routes over an `Atlas`.

#include "hibana/graph/routes/alternatives.hpp"
#include "hibana/graph/routes/distances.hpp"
#include "hibana/graph/routes/matrix.hpp"
