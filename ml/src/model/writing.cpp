#include "model/writing.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "hibana/errors.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "model/checked_file.hpp"

namespace hibana::ml::detail {
namespace {

/// One partition's stretch of a file. The first empties the file, so a replayed loop starts afresh.
class Stretch {
 public:
  Stretch(const std::string& folder, const char* name, bool first)
      : path_(folder + '/' + name), buffer_(1 << 18) {
    stream_.rdbuf()->pubsetbuf(buffer_.data(), std::ssize(buffer_));
    stream_.open(path_, std::ios::binary | (first ? std::ios::trunc : std::ios::app));
    check();
  }

  /// One that is only gathered.
  explicit Stretch(Array<char>& bytes) : gathered_(&bytes) {}

  template <class T>
  void write(const T* data, std::size_t count = 1) {
    // The stream would make a system call of each write past a kibibyte, bypassing its buffer.
    constexpr std::size_t piece = 512;
    const std::string_view bytes(reinterpret_cast<const char*>(data), count * sizeof(T));
    if (gathered_ != nullptr) return gathered_->append_range(bytes);
    const std::size_t step = bytes.size() > buffer_.size() ? bytes.size() : piece;
    for (std::size_t at = 0; at < bytes.size(); at += step) stream_ << bytes.substr(at, step);
    check();
  }

  void close() {
    stream_.close();
    check();
  }

 private:
  void check() const {
    if (!stream_)
      throw JobError(path_ + ": cannot write: " + std::generic_category().message(errno));
  }

  std::string path_;
  Array<char> buffer_;
  std::ofstream stream_;
  Array<char>* gathered_ = nullptr;
};

/// Nothing can be appended to a file at a URL, so partition 0 writes each one's stretch.
Rounds<> write_through_first(Peer& peer, const std::string& url, FunctionRef<void(Stretch&)> fill) {
  std::optional<OutputFile> file;
  if (peer.index() == 0) file.emplace(url);
  for (int turn = 0; turn < peer.count(); ++turn) {
    std::vector<Array<char>> letters(peer.count());
    if (turn == peer.index()) {
      Stretch stretch(letters.front());
      fill(stretch);
    }
    letters = co_await peer.exchange(std::move(letters));
    if (file) file->write({letters[turn].data(), letters[turn].size()});
  }
  if (file) file->close();
}

/// Calls `fill` with each partition's stretch of a file, in partition order.
Rounds<> write_in_turn(Peer& peer, const std::string& folder, const char* name,
                       FunctionRef<void(Stretch&)> fill) {
  if (is_url(folder)) {
    const std::string url = join_path(folder, name);
    co_await write_through_first(peer, url, fill);
    co_return;
  }
  for (int turn = 0; turn < peer.count(); ++turn) {
    if (turn == peer.index()) {
      Stretch stretch(folder, name, turn == 0);
      fill(stretch);
      stretch.close();
    }
    co_await peer.all_gather(true);
  }
}

/// Writes where each of this partition's lists ends, counted from the first partition's start.
Rounds<> write_ends(Peer& peer, const std::string& folder, const char* name,
                    Array<std::uint64_t> ends) {
  const auto totals = co_await peer.all_gather(ends.empty() ? 0 : ends.back());
  std::uint64_t before = 0;
  for (int earlier = 0; earlier < peer.index(); ++earlier) before += *totals[earlier];
  for (std::uint64_t& end : ends) end += before;
  const auto fill = [&](Stretch& out) { out.write(ends.data(), ends.size()); };
  co_await write_in_turn(peer, folder, name, fill);
}

Rounds<> write_ids(Peer& peer, const std::string& folder, const char* name, const char* ends_name,
                   const IdList& ids) {
  std::string text;
  Array<std::uint64_t> ends(ids.size());
  for (std::size_t row = 0; row < ids.size(); ++row) {
    ids[row].append_to(text);
    ends[row] = text.size();
  }
  const auto fill = [&](Stretch& out) { out.write(text.data(), text.size()); };
  co_await write_in_turn(peer, folder, name, fill);
  co_await write_ends(peer, folder, ends_name, std::move(ends));
}

Rounds<> write_rows(Peer& peer, const std::string& folder, const char* name, kernels::Rows rows) {
  const auto fill = [&](Stretch& out) {
    for (std::size_t row = 0; row < rows.count; ++row) out.write(rows[row], rows.width);
  };
  co_await write_in_turn(peer, folder, name, fill);
}

void write_whole(const std::string& folder, const char* name, const auto& elements) {
  const std::span bytes = std::as_bytes(std::span(elements));
  write_whole_file(join_path(folder, name),
                   {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

Rounds<> write_catalogue(Peer& peer, const std::string& folder, const RatingBlocks& ratings) {
  const auto& [users, items, summary] = ratings;
  co_await write_ids(peer, folder, file::user_ids, file::user_id_ends, users.names);
  co_await write_ids(peer, folder, file::item_ids, file::item_id_ends, items.names);

  const auto popularity = [&](Stretch& out) {
    for (std::size_t row = 0; row < items.rows(); ++row) {
      const auto count = static_cast<std::uint32_t>(items.ratings.length(row));
      out.write(&count);
    }
  };
  co_await write_in_turn(peer, folder, file::popularity, popularity);

  const auto seen = [&](Stretch& out) {
    Array<std::uint32_t> places;
    for (std::size_t row = 0; row < users.rows(); ++row) {
      places.resize(users.ratings.length(row));
      std::ranges::transform(users.ratings.columns_of(row), places.begin(),
                             [&](std::uint32_t slot) { return items.place_of(slot); });
      out.write(places.data(), places.size());
    }
  };
  co_await write_in_turn(peer, folder, file::seen, seen);
  const auto values = [&](Stretch& out) {
    out.write(users.ratings.values.data(), users.ratings.entries());
  };
  co_await write_in_turn(peer, folder, file::seen_values, values);
  const auto& starts = users.ratings.starts;
  co_await write_ends(peer, folder, file::seen_ends, {starts.begin() + 1, starts.end()});
}

Rounds<> write_factors(Peer& peer, const std::string& folder, Part part, kernels::Rows users,
                       kernels::Rows items) {
  co_await write_rows(peer, folder, file::user_factors[part], users);
  co_await write_rows(peer, folder, file::item_factors[part], items);
}

void write_manifest(const std::string& folder, const RatingSummary& summary, const Fits& fits) {
  Manifest manifest{.summary = summary, .fits = fits};
  std::vector<std::uint64_t> blocks;
  for (const std::string& name : data_files(fits)) {
    const MappedFile written(folder + '/' + name);
    const std::uint64_t checksum = written.checksum();
    manifest.files[name] = {written.bytes().size(), checksum, blocks.size()};
    blocks.append_range(block_checksums(written, checksum));
  }
  write_whole(folder, file::checksums, blocks);
  const MappedFile written(folder + '/' + file::checksums);
  manifest.files[file::checksums] = {written.bytes().size(), written.checksum()};
  write_whole(folder, file::manifest, to_text(manifest));
}

}  // namespace hibana::ml::detail
