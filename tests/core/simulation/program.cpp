#include "program.hpp"

#include <array>
#include <utility>

namespace hibana::simulation {
namespace {

using Kind = Recipe::Kind;

Recipe random_recipe(Dice& dice, const Program& earlier, Kind kind) {
  const auto recent = [&] {
    return dice.one_in(3) ? dice.below(earlier.size()) : static_cast<int>(earlier.size()) - 1;
  };
  Recipe recipe{.kind = kind, .partitions = dice.between(1, 5), .salt = dice.word()};
  if (kind == Kind::source) return recipe;
  const int first = recent();
  const int second = recent();
  const int width = earlier[first].partitions;
  const int other_width = earlier[second].partitions;
  recipe.parents = {first};
  if (kind == Kind::concat || kind == Kind::product) {
    recipe.partitions = kind == Kind::concat ? width + other_width : width * other_width;
    if (recipe.partitions > 10) return random_recipe(dice, earlier, Kind::shuffle);
    recipe.parents.push_back(second);
  } else if (kind == Kind::slices) {
    if (dice.one_in(2)) recipe.partitions = width;
    if (dice.one_in(4)) recipe.parents.push_back(second);
  }
  recipe.amount = kind == Kind::loop ? dice.between(0, 6) : dice.below(recipe.partitions);
  return recipe;
}

Rows share_of(const Partitions& parent, std::size_t part, std::size_t parts) {
  Rows rows;
  for (auto p = part * parent.size() / parts; p < (part + 1) * parent.size() / parts; ++p) {
    rows.append_range(parent[p]);
  }
  return rows;
}

Partitions gossiped(const Recipe& loop, const Partitions& input) {
  Rows values(loop.partitions, loop.salt);
  for (int p = 0; p < loop.partitions; ++p) {
    for (const auto row : share_of(input, p, loop.partitions)) values[p] = mix(values[p] ^ row);
  }
  for (int round = 0; round < loop.amount; ++round) {
    const Rows before = values;
    for (int to = 0; to < loop.partitions; ++to) {
      for (const auto from : before) values[to] = mix(values[to] ^ (from + to));
    }
  }
  Partitions result;
  for (const auto value : values) result.push_back({value});
  return result;
}

Rows read_by(const Recipe& recipe, std::size_t p, const std::vector<Partitions>& known) {
  Rows rows;
  if (recipe.kind == Kind::source) {
    while (rows.size() < (recipe.salt + p) % 5) rows.push_back(100 * p + rows.size());
    return rows;
  }
  const Partitions& first = known[recipe.parents.front()];
  const Partitions& last = known[recipe.parents.back()];
  if (recipe.kind == Kind::concat) return p < first.size() ? first[p] : last[p - first.size()];
  if (recipe.kind == Kind::product) {
    rows = first[p / last.size()];
    rows.append_range(last[p % last.size()]);
    return rows;
  }
  for (const int parent : recipe.parents) {
    rows.append_range(share_of(known[parent], p, recipe.partitions));
  }
  return rows;
}

}  // namespace

Program random_program(Dice& dice, bool with_flaws) {
  constexpr std::array sound{Kind::source,  Kind::slices,  Kind::slices,  Kind::concat,
                             Kind::product, Kind::shuffle, Kind::shuffle, Kind::loop};
  constexpr std::array flawed{Kind::fickle_shuffle, Kind::fickle_shuffle, Kind::throws,
                              Kind::refuses, Kind::crashes};
  Program program;
  program.push_back(random_recipe(dice, program, Kind::source));
  for (int more = dice.between(1, 6); more > 0; --more) {
    program.push_back(random_recipe(dice, program, dice.pick(sound)));
  }
  if (!with_flaws) return program;
  program.push_back(random_recipe(dice, program, dice.pick(flawed)));
  if (program.back().poisoned() && dice.one_in(2)) {
    program.push_back({.kind = Kind::shuffle, .parents = {static_cast<int>(program.size()) - 1}});
  }
  return program;
}

std::vector<Partitions> evaluate(const Program& program) {
  std::vector<Partitions> known;
  for (const Recipe& recipe : program) {
    Partitions made(recipe.partitions);
    if (recipe.kind == Kind::loop) {
      made = gossiped(recipe, known[recipe.parents[0]]);
    } else if (recipe.kind == Kind::shuffle || recipe.kind == Kind::fickle_shuffle) {
      for (const auto row : share_of(known[recipe.parents[0]], 0, 1)) {
        made[row % made.size()].push_back(row);
      }
    } else {
      for (std::size_t p = 0; p < made.size(); ++p) {
        for (const auto row : read_by(recipe, p, known)) made[p].push_back(mix(row ^ recipe.salt));
      }
    }
    known.push_back(std::move(made));
  }
  return known;
}

}  // namespace hibana::simulation
