#include "chaos/workloads.hpp"

#include <fmt/format.h>

#include <set>

#include "hibana/graph/network.hpp"
#include "hibana/ml/train.hpp"
#include "hibana/serial/hash.hpp"
#include "hibana/text.hpp"

namespace hibana::testing {
namespace {

constexpr int partitions = 12;

std::string contents_of(const std::string& folder) {
  std::string all;
  const std::set<std::filesystem::path> files{std::filesystem::directory_iterator(folder), {}};
  for (const auto& path : files) {
    std::string bytes(std::filesystem::file_size(path), '\0');
    std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    all += path.filename().string() + '\n' + bytes;
  }
  return all;
}

std::string bytes_of(const std::vector<std::uint64_t>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(std::uint64_t)};
}

void write_nothing(const ScratchFolder& /*folder*/) {}

void write_text(const ScratchFolder& folder) {
  std::string text;
  for (std::uint64_t i = 1; i <= 1'500'000; ++i) {
    text += 'w' + std::to_string(mix(i) % (1 + mix(~i) % 200'000)) + (i % 10 == 0 ? '\n' : ' ');
  }
  folder.write("input", text);
}

std::string count_words(Context& context, const std::string& input, const std::string& output) {
  context.text_file(input, partitions)
      .flat_map([](const std::string& line) { return split(line); })
      .map([](std::string word) { return std::pair{std::move(word), 1L}; })
      .reduce_by_key(std::plus{})
      .save_as_text_file(output);
  return contents_of(output);
}

std::string join(Context& context, const std::string& /*input*/, const std::string& /*output*/) {
  const auto keyed = [](std::int64_t n, std::uint64_t salt) {
    return std::pair{mix(n + salt) % 400'000, mix(n)};
  };
  const auto left = context.range(500'000, partitions).map(keyed, 0UL).cache();
  const auto right = context.range(400'000, 5).map(keyed, 1UL << 40U);
  const auto digest = [](const auto& row) {
    return mix(mix(row.first) + row.second.first) + row.second.second;
  };
  return bytes_of(left.join(right).map(digest).collect());
}

// The second deal depends on the order in which the first one's rows arrive.
std::string repartition(Context& context, const std::string& /*input*/,
                        const std::string& /*output*/) {
  return bytes_of(context.range(2'000'000, partitions)
                      .map([](std::int64_t n) { return mix(n); })
                      .repartition(7)
                      .repartition(partitions)
                      .collect());
}

// Few different costs make many ties, which a recovery could break another way.
void write_grid(const ScratchFolder& folder) {
  constexpr int side = 500;
  std::string text = "from,to,cost\n";
  for (int v = 0; v < side * (side - 1); ++v) {
    text += fmt::format("{0},{1},{2}\n{0},{3},{4}\n", v, v + 1, 1 + mix(v) % 4, v + side,
                        1 + mix(~v) % 4);
  }
  folder.write("input", text);
}

std::string find_paths(Context& context, const std::string& input, const std::string& /*output*/) {
  const auto network = graph::Network::load(
      context, input, {.direction = graph::Direction::undirected, .partitions = 4});
  std::vector<graph::Distances> parts;
  for (const char* source : {"0", "125250", "249000"}) {
    parts.append_range(network.distances(Id(source)).collect());
  }
  std::string text;
  for (const graph::Distances& part : parts) {
    text.append(reinterpret_cast<const char*>(part.values.costs.data()),
                part.size() * sizeof(std::uint64_t));
    for (std::size_t row = 0; row < part.size(); ++row) {
      part.vertex(row).append_to(text);
      if (const auto previous = part.values.previous(row)) previous->append_to(text);
    }
  }
  return text;
}

void write_ratings(const ScratchFolder& folder) {
  std::string text = "user,item,rating\n";
  for (std::uint64_t i = 0; i < 60'000; ++i) {
    const std::uint64_t user = i / 30;
    const std::uint64_t item = (mix(user) % 1000 + i % 30 * 31) % 1000;
    text += fmt::format("u{},i{},{}\n", user, item, 1 + (user % 3 * (item % 2) + mix(i) % 3));
  }
  folder.write("input", text);
}

std::string train(Context& context, const std::string& input, const std::string& output) {
  ml::train(ml::Ratings::load(context, input), output, {.rank = 16, .iterations = 15});
  return contents_of(output);
}

}  // namespace

const std::array<Workload, 5> workloads{{{"word_count", write_text, count_words},
                                         {"join", write_nothing, join},
                                         {"repartition", write_nothing, repartition},
                                         {"shortest_paths", write_grid, find_paths},
                                         {"als", write_ratings, train}}};

}  // namespace hibana::testing
