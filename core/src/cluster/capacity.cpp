#include "cluster/capacity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

std::string described(Share share) {
  return fmt::format("{} and {} MB", counted(share.cores, "core"), share.memory / mebibyte);
}

}  // namespace

int Hosts::room_for(Share each) const {
  std::uint64_t room = 0;
  for (const Share& host : all) {
    room += std::min<std::uint64_t>(host.cores / each.cores, host.memory / each.memory);
  }
  return static_cast<int>(std::min<std::uint64_t>(room, std::numeric_limits<int>::max()));
}

void Hosts::require_room(int count, Share each, std::string_view what) const {
  const int room = room_for(each);
  if (room >= count) return;
  const Share largest = all.empty() ? Share() : std::ranges::max(all, {}, &Share::memory);
  throw InputError(
      fmt::format("cannot run {} with {}{}: {} has room for {} of that size, on {} of which the "
                  "largest has {}; "
                  "ask for less, or {}",
                  what, described(each), count > 1 ? " each" : "", name, room,
                  counted(static_cast<int>(all.size()), "node"), described(largest), cure));
}

void require_enough_to_start(std::uint64_t memory, std::string_view whose) {
  constexpr std::uint64_t least = 64 * mebibyte;
  if (memory >= least) return;
  throw InputError(fmt::format("{} cannot start in {:.3g} MB of memory; give it at least {} MB",
                               whose, static_cast<double>(memory) / mebibyte, least / mebibyte));
}

std::string counted(int count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace hibana::detail
