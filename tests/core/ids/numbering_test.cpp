#include "hibana/ids/numbering.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "hibana/loop.hpp"
#include "support/masters.hpp"

namespace hibana {
namespace {

using Names = std::vector<std::string>;

/// In natural order.
const Names assorted = {"-100000000000000000000",
                        "-99999999999999999999",
                        "-12",
                        "-3",
                        "0",
                        "7",
                        "10",
                        "2147483648",
                        "9007199254740993",
                        "18446744073709551615",
                        "100000000000000000000",
                        "",
                        "+7",
                        "-0",
                        "007",
                        "7.0",
                        "Zürich",
                        "a",
                        "a long name that is hashed",
                        "a long name that is hashed too",
                        "é"};

TEST(Ids, CompareInNaturalOrderAndKeepTheirSpelling) {
  for (std::size_t i = 0; i < assorted.size(); ++i) {
    EXPECT_EQ(IdView(assorted[i]).str(), assorted[i]);
    for (std::size_t j = 0; j < assorted.size(); ++j) {
      EXPECT_EQ(Id(assorted[i]) <=> Id(assorted[j]), i <=> j) << assorted[i] << " " << assorted[j];
    }
  }
}

TEST(Ids, AnIntegerAndItsSpellingShareACode) {
  IdEncoder encoder;
  EXPECT_EQ(encoder.encode(7), encoder.encode("7"));
  EXPECT_EQ(encoder.encode(-7), encoder.encode("-7"));
  EXPECT_EQ(encoder.encode(~std::uint64_t{0}), encoder.encode("18446744073709551615"));
  EXPECT_NE(encoder.encode(7), encoder.encode("007"));
}

struct Numbered {
  Array<std::uint32_t> ranks;
  Names own_names;
  Names names_of_ranks;
  Array<std::uint32_t> ranks_of_names;
};

Rounds<Numbered> number(Peer& peer, const Input<std::string>& input) {
  Numbered out;
  IdEncoder encoder;
  IdList asked;
  input.for_each([&](const std::string& name) {
    out.ranks.push_back(encoder.encode(name));
    asked.push_back(IdView(name));
  });
  const IdColumns columns = {out.ranks};
  const IdDirectory directory = co_await number_ids(peer, encoder, columns);
  for (auto rank = directory.first_rank(); rank < directory.end_rank(); ++rank) {
    out.own_names.push_back(directory.name(rank).str());
  }
  const IdList names = co_await names_of(peer, directory, out.ranks);
  for (std::size_t i = 0; i < names.size(); ++i) out.names_of_ranks.push_back(names[i].str());
  for (const char* stranger : {"-1", "1999999999", "stranger"}) asked.push_back(IdView(stranger));
  out.ranks_of_names = co_await ranks_of(peer, directory, asked);
  co_return out;
}

class Numbering : public testing::OnEveryMaster {
 protected:
  void expect_natural_ranks(const Names& names) {
    const std::set<Id> distinct(names.begin(), names.end());
    Names sorted;
    for (const Id& id : distinct) sorted.push_back(id.str());
    for (const int parts : {1, 2, 7}) {
      Names directory;
      Names by_rank;
      Names returned;
      const auto input = context.parallelize(names, parts);
      for (Numbered& part : resident_loop(context, parts, fn<number>, input).collect()) {
        directory.append_range(part.own_names);
        returned.append_range(part.names_of_ranks);
        for (const std::uint32_t rank : part.ranks) by_rank.push_back(sorted.at(rank));
        part.ranks.insert(part.ranks.end(), 3, unknown_rank);
        EXPECT_EQ(part.ranks_of_names, part.ranks);
      }
      EXPECT_EQ(directory, sorted);
      EXPECT_EQ(by_rank, names);
      EXPECT_EQ(returned, names);
    }
  }

  static Names random_names(const std::string& prefix, std::uint64_t lowest, std::uint64_t span) {
    std::mt19937_64 random(span);
    Names names(3000);
    for (std::string& name : names) name = prefix + std::to_string(lowest + (random() % span));
    return names;
  }
};
INSTANTIATE_TEST_SUITE_P(, Numbering, testing::every_master());

TEST_P(Numbering, RanksConsecutiveNumbers) { expect_natural_ranks(random_names("", 1000, 100)); }
TEST_P(Numbering, RanksNumbersWithGaps) { expect_natural_ranks(random_names("", 5, 9000)); }
TEST_P(Numbering, RanksSparseNumbers) { expect_natural_ranks(random_names("", 0, 1ULL << 32)); }
TEST_P(Numbering, RanksNames) { expect_natural_ranks(random_names("router-", 0, 200'000)); }
TEST_P(Numbering, RanksNothing) { expect_natural_ranks({}); }

TEST_P(Numbering, RanksFewerIdsThanPartitions) {
  expect_natural_ranks({"2000000000", "0"});
  expect_natural_ranks({"9", "3"});
}

TEST_P(Numbering, RanksAMixtureOfEveryKind) {
  Names names = random_names("", 0, 50);
  names.append_range(assorted);
  names.append_range(assorted);
  std::ranges::shuffle(names, std::mt19937(1));
  expect_natural_ranks(names);
}

}  // namespace
}  // namespace hibana
