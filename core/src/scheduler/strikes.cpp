#include "scheduler/strikes.hpp"

#include <fmt/format.h>

namespace hibana::detail {

std::optional<Failure> Strikes::threw(const Failure& failure, int attempts) {
  const bool hopeless =
      failure.kind == Failure::Kind::input || failure.kind == Failure::Kind::too_large;
  if (++failures_ < attempts && !hopeless) return std::nullopt;
  return failure;
}

std::optional<Failure> Strikes::lost(const Loss& loss, std::string_view place, int attempts) {
  constexpr int kills_per_attempt = 3;
  if (loss.crashed) {
    if (++failures_ < attempts) return std::nullopt;
    return Failure{.message = fmt::format("{} crashed its executor, in attempt {} of {}: {}", place,
                                          failures_, attempts, loss.reason)};
  }
  if (++kills_ < attempts * kills_per_attempt) return std::nullopt;
  return Failure{.message =
                     fmt::format("{} lost its executor {} times, perhaps for want of memory: {}",
                                 place, kills_, loss.reason)};
}

}  // namespace hibana::detail
