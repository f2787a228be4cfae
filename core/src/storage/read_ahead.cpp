// Planning opens a file many times to look at its two ends, so the latest files are remembered with
// those. Between the ends, each run of reads has a window that doubles as the run goes on. A
// Parquet file has a run for each column.

#include "storage/read_ahead.hpp"

#include <algorithm>
#include <cstring>
#include <list>
#include <mutex>

#include "hibana/array.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

constexpr std::uint64_t end_bytes = std::uint64_t{1} << 17U;
constexpr std::uint64_t least_window = std::uint64_t{1} << 18U;
constexpr std::uint64_t largest_window = std::uint64_t{1} << 23U;
constexpr std::uint64_t all_windows = std::uint64_t{1} << 25U;
constexpr std::size_t files_remembered = 128;

[[noreturn]] void refuse_changed(const std::string& url) {
  throw InputError(url + ": the file changed while it was being read");
}

struct Window {
  std::uint64_t begin = 0;
  Array<char> bytes;

  [[nodiscard]] std::uint64_t end() const { return begin + bytes.size(); }
  [[nodiscard]] bool holds(std::uint64_t offset) const { return offset >= begin && offset < end(); }
};

/// What all readers of one version of a file share.
class SharedFile {
 public:
  explicit SharedFile(const std::string& url) : url_(url), file_(file_system_for(url).open(url)) {}

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] const FileFacts& facts() const { return file_->facts(); }

  /// A request for a range gets whichever file has the name by then.
  [[nodiscard]] Window fetch(std::uint64_t offset, std::uint64_t most) const {
    Window window{.begin = offset};
    window.bytes.resize(std::min(most, facts().size - offset));
    const std::size_t count = file_->read_at(offset, window.bytes);
    const auto now = look_at(url_);
    if (count != window.bytes.size() || !now || now->version != facts().version) {
      refuse_changed(url_);
    }
    return window;
  }

  /// The end of the file in which `offset` lies, if it does in either.
  const Window* end_at(std::uint64_t offset) {
    const std::uint64_t size = facts().size;
    const std::uint64_t head = size <= 2 * end_bytes ? size : end_bytes;
    if (offset >= head && offset < size - end_bytes) return nullptr;
    const std::scoped_lock lock(mutex_);
    Window& end = offset < head ? head_ : tail_;
    if (end.bytes.empty())
      end = offset < head ? fetch(0, head) : fetch(size - end_bytes, end_bytes);
    return &end;
  }

 private:
  std::string url_;
  std::unique_ptr<hibana::FileReader> file_;
  std::mutex mutex_;
  Window head_;
  Window tail_;
};

std::shared_ptr<SharedFile> shared_file(const std::string& url, std::uint64_t version) {
  static std::mutex mutex;
  static auto& latest = *new std::list<std::shared_ptr<SharedFile>>;  // A task may outlast `main`.
  std::unique_lock lock(mutex);
  const auto known = std::ranges::find_if(latest, [&](const auto& file) {
    return version != 0 && file->facts().version == version && file->url() == url;
  });
  if (known != latest.end()) {
    latest.splice(latest.begin(), latest, known);
    return latest.front();
  }
  lock.unlock();
  auto file = std::make_shared<SharedFile>(url);
  if (version != 0 && file->facts().version != version) refuse_changed(url);
  lock.lock();
  latest.push_front(file);
  if (latest.size() > files_remembered) latest.pop_back();
  return file;
}

class ReadAhead final : public hibana::FileReader {
 public:
  explicit ReadAhead(std::shared_ptr<SharedFile> file) : file_(std::move(file)) {}

  [[nodiscard]] const FileFacts& facts() const override { return file_->facts(); }

  std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
    const std::scoped_lock lock(mutex_);
    std::size_t filled = 0;
    while (filled < out.size() && offset < facts().size) {
      const Window& window = window_at(offset, out.size() - filled);
      const std::size_t count = std::min(out.size() - filled, window.end() - offset);
      std::memcpy(out.data() + filled, window.bytes.data() + (offset - window.begin), count);
      filled += count;
      offset += count;
    }
    return filled;
  }

 private:
  const Window& window_at(std::uint64_t offset, std::uint64_t wanted) const {
    for (const Window& window : windows_) {
      if (window.holds(offset)) return window;
    }
    if (const Window* end = file_->end_at(offset)) return *end;
    if (const auto last = std::ranges::find(windows_, offset, &Window::end);
        last != windows_.end()) {
      wanted = std::max(wanted, 2 * last->bytes.size());
      windows_.erase(last);
    }
    windows_.push_front(file_->fetch(offset, std::clamp(wanted, least_window, largest_window)));
    std::uint64_t held = 0;
    windows_.remove_if(
        [&](const Window& window) { return (held += window.bytes.size()) > all_windows; });
    return windows_.front();
  }

  std::shared_ptr<SharedFile> file_;
  mutable std::mutex mutex_;
  mutable std::list<Window> windows_;  // The newest first.
};

}  // namespace

std::unique_ptr<hibana::FileReader> open_remote(const std::string& url, std::uint64_t version) {
  return std::make_unique<ReadAhead>(shared_file(url, version));
}

}  // namespace hibana::detail
