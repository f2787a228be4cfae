#include "split/zones.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <string>

namespace hibana::ml::detail {
namespace {

namespace chrono = std::chrono;

struct NamedOffset {
  std::string_view name;
  int hours;
};

constexpr std::array<NamedOffset, 8> american_zones = {{{"EST", -5},
                                                        {"EDT", -4},
                                                        {"CST", -6},
                                                        {"CDT", -5},
                                                        {"MST", -7},
                                                        {"MDT", -6},
                                                        {"PST", -8},
                                                        {"PDT", -7}}};

using Abbreviations = std::map<std::string, std::optional<chrono::seconds>, std::less<>>;

/// Those of one winter and one summer in the system's database.
Abbreviations list_abbreviations() {
  Abbreviations offsets;
  for (const chrono::time_zone& zone : chrono::get_tzdb().zones) {
    for (const chrono::month month : {chrono::January, chrono::July}) {
      const chrono::sys_info used =
          zone.get_info(chrono::sys_days(chrono::year(2024) / month / 15));
      auto& offset = offsets.try_emplace(used.abbrev, used.offset).first->second;
      if (offset != used.offset) offset.reset();
    }
  }
  return offsets;
}

std::optional<chrono::seconds> offset_of_place(std::string_view place,
                                               chrono::local_seconds time) try {
  const chrono::local_info found = chrono::locate_zone(place)->get_info(time);
  if (found.result != chrono::local_info::unique) return std::nullopt;
  return found.first.offset;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace

bool is_american(std::string_view zone) {
  return zone != "CST" && std::ranges::contains(american_zones, zone, &NamedOffset::name);
}

std::optional<chrono::seconds> offset_of(std::string_view zone, chrono::local_seconds time,
                                         bool in_america) {
  if (is_american(zone) || (in_america && zone == "CST")) {
    return chrono::hours(std::ranges::find(american_zones, zone, &NamedOffset::name)->hours);
  }
  if (zone.contains('/')) return offset_of_place(zone, time);
  static const Abbreviations abbreviations = list_abbreviations();
  const auto found = abbreviations.find(zone);
  return found == abbreviations.end() ? std::nullopt : found->second;
}

}  // namespace hibana::ml::detail
