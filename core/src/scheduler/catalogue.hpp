#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "plan/messages.hpp"

namespace hibana::detail {

/// Which executors hold each partition of one cache, shuffle or loop result.
class Holders {
 public:
  explicit Holders(int partitions) : first_(partitions, nowhere), lacking_(partitions) {}

  void add(int partition, ExecutorId holder);
  void remove(int partition, ExecutorId holder);
  void remove_all(ExecutorId holder);

  /// One holder for each partition, or `nowhere`.
  [[nodiscard]] const std::vector<ExecutorId>& first() const { return first_; }
  [[nodiscard]] std::vector<ExecutorId> of(int partition) const;
  [[nodiscard]] bool has(int partition, ExecutorId holder) const;
  [[nodiscard]] bool whole() const { return lacking_ == 0; }
  [[nodiscard]] std::vector<int> missing() const;

 private:
  std::vector<ExecutorId> first_;
  std::set<std::pair<int, ExecutorId>> further_;
  int lacking_;
};

/// What is known of a node that some stage was to store or to read.
struct Stock {
  Holders holders;
  std::map<int, std::uint64_t> checksums;  ///< Of each mapper that has ever finished.
  bool read = false;                       ///< Whether a stage has been given it to read.
  bool launched = false;                   ///< For a loop, as is the next.
  bool ever_whole = false;
  /// By partition, the latest stage to have begun when it was first stored, or 0. A later stage
  /// that stores it does so again.
  std::vector<int> stored_since;
};

/// Where stored partitions lie.
class Catalogue {
 public:
  /// Empty at first.
  Stock& of(const Step& step);
  [[nodiscard]] Stock* find(NodeId node);
  [[nodiscard]] bool whole(NodeId node) const;
  /// With each node's together.
  [[nodiscard]] std::vector<Holding> held_by(ExecutorId executor) const;
  void forget_executor(ExecutorId executor);
  /// Returns whether any executor may hold something of it.
  bool forget_node(NodeId node) { return stocks_.erase(node) > 0; }

 private:
  std::map<NodeId, Stock> stocks_;
};

}  // namespace hibana::detail
