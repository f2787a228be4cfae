#include "atlas/suggestions.hpp"

#include <algorithm>
#include <cctype>

#include "hibana/ascii.hpp"
#include "hibana/io/decimal.hpp"
#include "hibana/io/text_source.hpp"
#include "hibana/text.hpp"

namespace hibana::graph {
namespace {

constexpr std::size_t most_suggestions = 3;

void keep_nearest(std::vector<Suggestion>& suggestions) {
  std::ranges::sort(suggestions);
  const auto repeats = std::ranges::unique(suggestions);
  suggestions.erase(repeats.begin(), repeats.end());
  suggestions.resize(std::min(suggestions.size(), most_suggestions));
}

/// How many typing slips lead from `wanted`, in lower case, to `name`, if few do. A near number is
/// no likelier to be the one meant, so a number only matches another spelling of itself.
std::optional<std::size_t> slips_between(const std::string& wanted, std::string_view name) {
  if (const auto number = parse_decimal(wanted)) {
    const auto other = parse_decimal(name);
    return other && other->str() == number->str() ? std::optional<std::size_t>(0) : std::nullopt;
  }
  const std::size_t most = std::min<std::size_t>(2, wanted.size() / 3);
  if (name.size() > wanted.size() + most || name.size() + most < wanted.size()) return std::nullopt;
  const std::size_t slips = edit_distance(wanted, in_lower_case(std::string(name)));
  return slips <= most ? std::optional(slips) : std::nullopt;
}

}  // namespace

std::vector<Suggestion> suggest(const IdList& names, const Id& asked) {
  const std::string wanted = in_lower_case(asked.str());
  std::vector<Suggestion> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].is_number()) continue;
    if (const auto slips = slips_between(wanted, names[i].text())) {
      found.emplace_back(*slips, names[i]);
      keep_nearest(found);
    }
  }
  return found;
}

std::string describe_unknown(const std::string& kind, const Id& asked,
                             std::vector<Suggestion> suggestions) {
  keep_nearest(suggestions);
  std::string message = "there is no " + kind + " " + excerpt(asked.str());
  for (std::size_t i = 0; i < suggestions.size(); ++i) {
    message += (i == 0 ? "; did you mean " : " or ") + excerpt(suggestions[i].second.str());
  }
  return message + (suggestions.empty() ? "" : "?");
}

}  // namespace hibana::graph
