#include "als/progress.hpp"

#include <fmt/format.h>

#include <limits>

#include "hibana/errors.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::ml::detail {
namespace {

constexpr std::array<char, 16> signature{"hibana-als-v1"};

std::unique_ptr<FileReader> open_if_there(const std::string& path) try {
  return file_system_for(path).open(path);
} catch (const InputError&) {
  return nullptr;
}

struct Header {
  std::array<char, 16> signature{};
  std::uint64_t key = 0;
  std::uint64_t checksum = 0;
  std::uint64_t iterations = 0;
};

template <class Range>
auto bytes_of(const Range& range) {
  return std::string_view(reinterpret_cast<const char*>(range.data()),
                          std::span(range).size_bytes());
}

/// What follows the header, before the rows.
auto lists_of(auto& state) {
  return std::array{std::span(&state.noise, 1), std::span(state.precisions[user_side]),
                    std::span(state.precisions[item_side]), std::span(state.losses),
                    std::span(state.scores)};
}

std::uint64_t hash_of_names(const Block& block, Side side) {
  std::uint64_t sum = 0;
  for (std::size_t row = 0; row < block.rows(); ++row) {
    sum += mix(block.names[row].hash() + mix((2 * (block.first + row)) + side));
  }
  return sum;
}

std::uint64_t hash_of_ratings(const RatingBlocks& blocks, const SparseRows& by_user) {
  std::uint64_t sum = 0;
  std::vector<std::uint32_t> places;
  for (std::size_t row = 0; row < by_user.rows(); ++row) {
    places.clear();
    for (const auto slot : by_user.columns_of(row)) places.push_back(blocks.items.place_of(slot));
    sum += hash_bytes(bytes_of(by_user.values_of(row)),
                      hash_bytes(bytes_of(places), blocks.users.first + row));
  }
  return sum;
}

}  // namespace

Progress::Progress(Peer& peer, const RatingBlocks& ratings, const SparseRows* held_out,
                   std::string name, const ProgressOptions& options)
    : peer_(peer),
      ratings_(ratings),
      held_out_(held_out),
      name_(std::move(name)),
      options_(options),
      next_(options.interval) {}

Rounds<> Progress::resume(AlsState& state) {
  if (!options_.resume || options_.file.empty()) co_return;
  const std::string obstacle = co_await load(state);
  if (obstacle.empty()) {
    notice(fmt::format("resuming after iteration {}", state.iterations()));
  } else {
    notice("nothing to resume, since " + obstacle);
  }
}

Rounds<> Progress::save_if_due(const AlsState& state) {
  if (options_.file.empty()) co_return;
  const auto due = co_await peer_.all_gather(age_.seconds() >= next_);
  if (!*due.front()) co_return;
  co_await key();
  constexpr double most_of_run = 0.02;
  const Stopwatch watch;
  co_await save(state);
  const double pause = std::max(options_.interval, watch.seconds() / most_of_run);
  next_ = std::max(next_, age_.seconds() + pause);
}

Rounds<std::uint64_t> Progress::key() {
  if (key_) co_return *key_;
  std::uint64_t mine = hash_of_names(ratings_.users, user_side) +
                       hash_of_names(ratings_.items, item_side) +
                       hash_of_ratings(ratings_, ratings_.users.ratings);
  if (held_out_ != nullptr) mine += 3 * hash_of_ratings(ratings_, *held_out_);
  key_ = mix(co_await peer_.sum(mine)) + options_.settings;
  co_return *key_;
}

Rounds<std::uint64_t> Progress::checksum(const AlsState& state) {
  std::uint64_t mine = 0;
  for (const Side side : both_sides) {
    const FactorTable& table = state.tables[side];
    const std::uint64_t first = block_of(ratings_, side).first;
    for (std::size_t row = 0; row < table.own_rows; ++row) {
      const auto floats = table.own_floats().subspan(row * table.stride, table.stride);
      mine += hash_bytes(bytes_of(floats), (2 * (first + row)) + side);
    }
  }
  std::uint64_t sum = co_await peer_.sum(mine);
  for (const auto list : lists_of(state)) sum = hash_bytes(bytes_of(list), sum);
  co_return sum;
}

Rounds<std::string> Progress::load(AlsState& state) {
  const std::unique_ptr<FileReader> file = open_if_there(options_.file);
  std::uint64_t offset = 0;
  bool whole = true;
  const auto read = [&]<class T>(std::span<T> into) {
    const std::span room(reinterpret_cast<char*>(into.data()), into.size_bytes());
    whole = whole && (room.empty() || (offset + room.size() <= file->facts().size &&
                                       file->read_at(offset, room) == room.size()));
    offset += room.size();
  };
  if (co_await peer_.sum(file ? 0 : 1) > 0) co_return "no progress was saved";
  Header mine;
  read(std::span(&mine, 1));
  const Header header = *(co_await peer_.all_gather(mine)).front();
  const std::string damaged = options_.file + " is damaged or of another version";
  if (header.signature != signature || header.iterations > most_iterations) co_return damaged;
  if (header.key != co_await key()) co_return "the saved progress had other ratings or settings";

  AlsState saved = state;
  saved.losses.resize(header.iterations);
  saved.scores.resize(held_out_ != nullptr ? header.iterations : 0);
  for (const auto list : lists_of(saved)) read(list);
  for (const Side side : both_sides) {
    FactorTable& table = saved.tables[side];
    const auto skip = [&](std::size_t rows) { offset += rows * table.stride * sizeof(float); };
    const std::size_t first = block_of(ratings_, side).first;
    skip(first);
    read(std::span(table[0], table.own_floats().size()));
    if (side == user_side) skip(ratings_.summary.users - first - table.own_rows);
  }
  const bool sound = co_await checksum(saved) == header.checksum && whole;
  if (co_await peer_.sum(sound ? 0 : 1) > 0) co_return damaged;
  state = std::move(saved);
  co_return "";
}

// The rows go to partition 0 a piece at a time, so that it never holds more than its share.
Rounds<> Progress::save(const AlsState& state) {
  Header header{.signature = signature, .key = *key_, .iterations = state.losses.size()};
  header.checksum = co_await checksum(state);
  std::optional<AtomicFile> file;
  bool writing = peer_.index() == 0;
  const auto attempt = [&](auto action) {
    try {
      if (writing) action();
    } catch (const Error& error) {
      notice(fmt::format("{}; going on without saving progress", error.what()));
      next_ = std::numeric_limits<double>::infinity();
      writing = false;
    }
  };
  attempt([&] {
    if (const std::string folder = parent_of(options_.file); !look_at(folder)) {
      file_system_for(folder).make_folder(folder);
      file_system_for(folder).make_private(folder);
    }
    file.emplace(options_.file).write(bytes_of(std::span(&header, 1)));
    for (const auto list : lists_of(state)) file->write(bytes_of(list));
  });
  for (const FactorTable& table : state.tables) {
    const std::span<const float> own = table.own_floats();
    const auto sizes = co_await peer_.all_gather(own.size());
    for (int sender = 0; sender < peer_.count(); ++sender) {
      for (std::size_t at = 0; at < *sizes[sender]; at += floats_a_letter) {
        std::vector<Array<float>> letters(peer_.count());
        if (sender == peer_.index()) {
          letters.front().assign_range(own.subspan(at, std::min(floats_a_letter, own.size() - at)));
        }
        letters = co_await peer_.exchange(std::move(letters));
        attempt([&] { file->write(bytes_of(letters[sender])); });
      }
    }
  }
  attempt([&] { file->commit(); });
}

void Progress::notice(const std::string& text) {
  if (peer_.index() == 0) peer_.publish(event::Notice{name_ + ": " + text});
}

}  // namespace hibana::ml::detail
