#include "yarn/room.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "hibana/errors.hpp"

namespace hibana::detail::yarn {
namespace {

constexpr std::uint64_t for_java = 384 * mebibyte;

struct Limit {
  std::string whose;
  Share most;
};

Limit limit_in(const Offer& offer, const std::string& queue) {
  const auto found = offer.queues.find(queue.empty() ? "default" : queue);
  if (found != offer.queues.end()) {
    const Share most = found->second;
    if (most.memory == 0) return {"YARN", offer.largest};
    return {
        fmt::format("the YARN queue {}", found->first),
        {std::min(most.cores, offer.largest.cores), std::min(most.memory, offer.largest.memory)}};
  }
  if (queue.empty() || offer.other_queues) return {"YARN", offer.largest};
  const auto is_name = [](const std::string& text) { return !text.contains('.'); };
  auto names = offer.queues | std::views::keys | std::views::filter(is_name);
  throw InputError(fmt::format("YARN has no queue \"{}\" that takes applications; it has {}", queue,
                               fmt::join(std::ranges::to<Words>(names), ", ")));
}

void require_container(const Limit& limit, Share asked, std::string_view what) {
  if (asked.cores <= limit.most.cores && asked.memory <= limit.most.memory) return;
  throw InputError(fmt::format(
      "cannot run {} with {} and {} MB: the largest container of {} has {} and {} MB; ask for less",
      what, counted(asked.cores, "core"), megabytes_of(asked), limit.whose,
      counted(limit.most.cores, "core"), limit.most.memory / mebibyte));
}

std::uint64_t granted(const Offer& offer, Share asked) {
  const std::uint64_t rounded = (asked.memory + offer.unit - 1) / offer.unit * offer.unit;
  return std::min(offer.rounds ? rounded : std::max(asked.memory, offer.unit),
                  offer.largest.memory);
}

/// With the master on the node where it takes the least room. By default YARN counts no cores.
std::uint64_t room_for(const Offer& offer, std::uint64_t each, std::uint64_t master) {
  std::uint64_t room = 0;
  std::optional<std::uint64_t> taken;
  for (const std::uint64_t node : offer.nodes) {
    room += node / each;
    if (node < master) continue;
    const std::uint64_t here = node / each - (node - master) / each;
    taken = std::min(taken.value_or(here), here);
  }
  return room - taken.value_or(room);
}

}  // namespace

Share master_container(std::optional<Share> driver) {
  return driver ? Share{driver->cores, driver->memory + for_java} : Share{1, for_java};
}

void require_room(const Offer& offer, const Settings& settings, const Master& master,
                  std::optional<Share> driver) {
  require_enough_to_start(master.memory, "an executor");
  const Limit limit = limit_in(offer, settings.queue);
  const Share executor{master.cores, master.memory};
  require_container(limit, executor, "an executor");
  const std::string_view first =
      driver ? "the driver and its application master" : "the application master";
  require_container(limit, master_container(driver), first);

  if (offer.nodes.empty()) return;  // They may be about to come.
  const std::uint64_t each = granted(offer, executor);
  const std::uint64_t beside = granted(offer, master_container(driver));
  const std::uint64_t room = room_for(offer, each, beside);
  if (room >= static_cast<std::uint64_t>(master.processes)) return;
  throw InputError(fmt::format(
      "cannot run {} in containers of {} MB: YARN has {} MB on {}, and so room for {} beside the "
      "{} "
      "MB of {}; ask for less",
      counted(master.processes, "executor"), each / mebibyte,
      std::ranges::fold_left(offer.nodes, std::uint64_t{0}, std::plus()) / mebibyte,
      counted(static_cast<int>(offer.nodes.size()), "node"), room, beside / mebibyte, first));
}

}  // namespace hibana::detail::yarn
