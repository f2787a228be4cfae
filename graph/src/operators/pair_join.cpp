// A hash join that goes a group at a time, so that its table stays in the cache.

#include "operators/pair_join.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>
#include <span>

#include "hibana/graph/operators/routing.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::graph::operators {
namespace {

/// Numbered pairs, in groups by their hash and else in the order given.
class Grouped {
 public:
  struct Entry {
    VertexId from;
    VertexId to;
    std::uint32_t number;

    [[nodiscard]] std::uint64_t ends() const { return pair_of(from, to); }
  };

  Grouped(const Pairs& pairs, std::uint32_t groups, auto number)
      : starts_(groups + 1, 0), entries_(pairs.size()) {
    // The high half of the hash has chosen the partition.
    const auto group = [&](std::uint64_t pair) {
      return ((mix(pair) << 32U >> 32U) * groups) >> 32U;
    };
    for (const std::uint64_t pair : pairs) ++starts_[group(pair)];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    for (auto i = static_cast<std::uint32_t>(pairs.size()); i-- > 0;) {
      entries_[--starts_[group(pairs[i])]] = {static_cast<VertexId>(pairs[i] >> 32U),
                                              static_cast<VertexId>(pairs[i]), number(i)};
    }
  }

  [[nodiscard]] std::span<const Entry> operator[](std::uint32_t group) const {
    return std::span(entries_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }

 private:
  Numbers starts_;
  Array<Entry> entries_;
};

}  // namespace

std::vector<Numbers> last_numbers(const Pairs& given, const Numbers& numbers,
                                  std::vector<Pairs> asked) {
  constexpr std::size_t group_size = 1U << 15U;
  const auto groups = static_cast<std::uint32_t>(1 + (given.size() / group_size));
  const Grouped rows(given, groups, [&](std::uint32_t i) { return numbers[i]; });
  std::vector<Grouped> questions;
  std::vector<Numbers> answers;
  for (Pairs& pairs : asked) {
    questions.emplace_back(pairs, groups, [](std::uint32_t i) { return i; });
    answers.emplace_back(pairs.size());
    release(pairs);
  }
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> last;
  for (std::uint32_t group = 0; group < groups; ++group) {
    last.clear();
    for (const auto& row : rows[group]) last[row.ends()] = row.number;
    for (std::size_t p = 0; p < questions.size(); ++p) {
      for (const auto& question : questions[p][group]) {
        const auto found = last.find(question.ends());
        answers[p][question.number] = found == last.end() ? no_item : found->second;
      }
    }
  }
  return answers;
}

}  // namespace hibana::graph::operators
