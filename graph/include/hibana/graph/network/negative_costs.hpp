#pragma once

#include "hibana/errors.hpp"

namespace hibana::graph {

/// `Network::load` stopped at a negative cost, which an `Atlas` can hold.
class NegativeCostError : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace hibana::graph
