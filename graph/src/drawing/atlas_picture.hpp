#pragma once

#include <span>

#include "drawing/picture.hpp"

namespace hibana::graph::drawing {

struct AtlasPicture {
  Picture picture;    ///< It refers to the overlay's routes.
  Array<DotId> dots;  ///< By `VertexId`.
};

/// `origins` are those of a search that will be added.
[[nodiscard]] AtlasPicture picture_of(const Atlas& atlas, const Overlay& overlay,
                                      std::span<const VertexId> origins = {});

}  // namespace hibana::graph::drawing
