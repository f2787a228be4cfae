#pragma once

// All that a program on datasets needs.

#include <functional>

#include "hibana/context.hpp"
#include "hibana/dataset.hpp"
#include "hibana/files/parquet.hpp"
#include "hibana/text.hpp"
