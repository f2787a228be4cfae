#pragma once

#include <string>
#include <vector>

#include "argument.hpp"
#include "hibana/graph/network/options.hpp"
#include "invocation.hpp"

namespace hibana::graph {
class Network;
}

namespace hibana::cli {

/// What every graph command takes: the file, and how to read it.
class NetworkArguments {
 public:
  /// The file, then `own`, then the direction flags.
  std::vector<Argument> around(std::vector<Argument> own);
  Argument graph_argument();
  std::vector<Argument> direction_flags();
  Argument weight_flag();

  [[nodiscard]] graph::NetworkOptions options() const;
  /// The same, with the flags for reading its table.
  [[nodiscard]] graph::NetworkOptions options(const Invocation& invocation) const;
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Reads and builds the network, and begins `Phase::compute`.
  graph::Network load(Invocation& invocation, const graph::NetworkOptions& options) const;

 private:
  std::string path_;
  std::string weight_;
  bool directed_ = false;
  bool undirected_ = false;
};

}  // namespace hibana::cli
