#pragma once

#include "hibana/ml/batch.hpp"
#include "hibana/ml/evaluate.hpp"
#include "hibana/ml/export.hpp"
#include "hibana/ml/item_files.hpp"
#include "hibana/ml/model.hpp"
#include "hibana/ml/ratings.hpp"
#include "hibana/ml/split.hpp"
#include "hibana/ml/train.hpp"
#include "hibana/ml/tune.hpp"
