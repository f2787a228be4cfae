// empty-jobs N and empty-rounds N: the seconds of one of N. network: what has been sent so far.
#include "hibana/loop.hpp"
#include "hibana/network_use.hpp"
#include "requests.hpp"

namespace hibana::benchmark {
namespace {

Rounds<double> time_rounds(Peer& peer, int rounds) {
  co_await peer.all_gather(true);  // Every partition has started.
  const Stopwatch timer;
  for (int round = 0; round < rounds; ++round) {
    co_await peer.exchange(std::vector<std::vector<int>>(peer.count()), round);
  }
  co_return timer.seconds() / rounds;
}

Reply empty_jobs(Context& ctx, int jobs) {
  const Stopwatch timer;
  for (int job = 0; job < jobs; ++job) {
    if (ctx.range(ctx.cores()).count() != ctx.cores()) throw JobError("a job miscounted");
  }
  return {{"seconds", timer.seconds() / jobs}};
}

Reply empty_rounds(Context& ctx, int rounds) {
  return {{"seconds", resident_loop(ctx, ctx.cores(), fn<time_rounds>, rounds).collect().at(0)}};
}

Reply sent_so_far(const Context& ctx) {
  const NetworkUse use = network_use(ctx);
  return {{"rounds", use.rounds}, {"bytes", use.frame_bytes + use.page_bytes}};
}

}  // namespace

Requests engine_requests(Context& ctx) {
  return {
      {"empty-jobs", [&](const Words& w) { return empty_jobs(ctx, std::stoi(w.at(0))); }},
      {"empty-rounds", [&](const Words& w) { return empty_rounds(ctx, std::stoi(w.at(0))); }},
      {"network", [&](const Words&) { return sent_so_far(ctx); }},
  };
}

}  // namespace hibana::benchmark
