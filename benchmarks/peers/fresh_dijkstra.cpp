// The textbook failure sweep: a fresh Dijkstra for each destination and failure, on every core.
//
// Reads "VERTICES ARCS CABLES", a line "FROM TO COST CABLE" for each arc, and then the demand
// matrix by destination. Costs are above 0. Writes the seconds and each arc's worst load.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <limits>
#include <queue>
#include <ranges>
#include <vector>

namespace {

struct Step {
  int vertex;
  int cost;
  int arc;
  int cable;
};

struct Network {
  std::vector<std::vector<Step>> in;
  std::vector<std::vector<double>> demands;
};

class Router {
 public:
  explicit Router(const Network& network) : network_(network), next_(network.in.size()) {}

  void add_loads(int destination, int failed, std::vector<double>& loads) {
    search(destination, failed);
    flow_ = network_.demands[destination];
    for (const int vertex : order_ | std::views::drop(1) | std::views::reverse) {
      const double each = flow_[vertex] / static_cast<double>(next_[vertex].size());
      for (const auto& [head, arc] : next_[vertex]) {
        loads[arc] += each;
        flow_[head] += each;
      }
    }
  }

 private:
  void search(int destination, int failed) {
    cost_.assign(network_.in.size(), std::numeric_limits<int>::max());
    order_.clear();
    cost_[destination] = 0;
    for (heap_.push(destination); !heap_.empty();) {
      const auto cost = static_cast<int>(heap_.top() >> 32);
      const auto vertex = static_cast<int>(heap_.top());
      heap_.pop();
      if (cost > cost_[vertex]) continue;
      order_.push_back(vertex);
      for (const Step& step : network_.in[vertex]) {
        const int offer = cost + step.cost;
        if (offer > cost_[step.vertex] || step.cable == failed) continue;
        if (offer < cost_[step.vertex]) {
          cost_[step.vertex] = offer;
          next_[step.vertex].clear();
          heap_.push(std::int64_t{offer} << 32 | step.vertex);
        }
        next_[step.vertex].emplace_back(vertex, step.arc);
      }
    }
  }

  const Network& network_;
  std::vector<std::vector<std::pair<int, int>>> next_;
  std::vector<int> cost_;
  std::vector<int> order_;
  std::vector<double> flow_;
  std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> heap_;
};

}  // namespace

int main() {
  int vertices = 0;
  int arcs = 0;
  int cables = 0;
  std::cin >> vertices >> arcs >> cables;
  Network network{std::vector<std::vector<Step>>(vertices),
                  std::vector(vertices, std::vector<double>(vertices))};
  for (int arc = 0; arc < arcs; ++arc) {
    Step step{.arc = arc};
    int to = 0;
    std::cin >> step.vertex >> to >> step.cost >> step.cable;
    network.in[to].push_back(step);
  }
  for (double& volume : std::views::join(network.demands)) std::cin >> volume;

  const auto start = std::chrono::steady_clock::now();
  std::vector<double> worst(arcs);
#pragma omp parallel for schedule(dynamic)
  for (int failed = -1; failed < cables; ++failed) {
    Router router(network);
    std::vector<double> loads(arcs);
    for (int destination = 0; destination < vertices; ++destination) {
      router.add_loads(destination, failed, loads);
    }
#pragma omp critical
    std::ranges::transform(worst, loads, worst.begin(), std::ranges::max);
  }
  std::cout.precision(17);
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  for (const double load : worst) std::cout << '\n' << load;
}
