// Seeded, synthetic inputs of any size. The rows and their order depend only on the options: not on
// the master, and not on the number of partitions. A size out of range is an `InputError`.
#pragma once

#include <cstdint>
#include <string>

#include "hibana/context.hpp"
#include "hibana/dataset.hpp"

namespace hibana::datasets {

struct Options {
  std::uint64_t size = 0;
  std::uint64_t seed = 1;
  /// Renumbers vertices or users at random, so that ids say nothing of nearness or of row order.
  /// The ids of a social network are random in any case.
  bool shuffle_ids = false;
};

struct Link {
  std::uint32_t from;
  std::uint32_t to;
  std::uint32_t cost;
};

struct Rating {
  std::uint32_t user;
  std::uint32_t item;
  float value;
};

/// A square street grid of at most `size` junctions, with gaps, arterials and motorways. Both
/// directions of each street are listed, by start.
Dataset<Link> road(Context& ctx, const Options& options);

/// An R-MAT graph on the power of two nearest to `size`, with 16 links a vertex, loops and repeats
/// included. Both directions of each link are listed, by start.
Dataset<Link> social(Context& ctx, const Options& options);

/// A network of `size` routers that survives the loss of any one. Each cable is listed once.
Dataset<Link> backbone(Context& ctx, const Options& options);

/// `size` ratings in half stars, by user, with no pair repeated. Tastes are planted both in what a
/// user rates and in how.
Dataset<Rating> ratings(Context& ctx, const Options& options);

/// Lines of words with Zipf's frequencies: `size` bytes, counting a line end for each.
Dataset<std::string> text(Context& ctx, const Options& options);

}  // namespace hibana::datasets
