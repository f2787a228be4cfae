#include "io/input_file.hpp"

#include <algorithm>
#include <array>

#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "io/decoding.hpp"
#include "io/unpacking.hpp"
#include "storage/local.hpp"
#include "storage/read_ahead.hpp"

namespace hibana {
namespace {

class PlainStream final : public ByteStream {
 public:
  PlainStream(const TextFile& file, std::uint64_t offset)
      : file_(file),
        offset_(offset),
        end_(std::max(offset, file.seekable() ? file.size : file_.size())) {}

  std::size_t read(std::span<char> out) override {
    const std::size_t wanted = std::min<std::uint64_t>(out.size(), end_ - offset_);
    file_.fill(offset_, out.first(wanted));
    offset_ += wanted;
    return wanted;
  }

 private:
  InputFile file_;
  std::uint64_t offset_;
  std::uint64_t end_;
};

/// Turns the stretches into spaces, but for their line endings, so that all else keeps its place.
class BlankedStream final : public ByteStream {
 public:
  BlankedStream(std::unique_ptr<ByteStream> text, std::span<const Stretch> stretches,
                std::uint64_t offset)
      : text_(std::move(text)), stretches_(stretches), offset_(offset) {}

  std::size_t read(std::span<char> out) override {
    const std::size_t count = text_->read(out);
    const std::uint64_t end = offset_ + count;
    for (auto next = std::ranges::upper_bound(stretches_, offset_, {}, &Stretch::end);
         next != stretches_.end() && next->begin < end; ++next) {
      const std::uint64_t first = std::max(next->begin, offset_);
      std::ranges::replace_if(
          out.subspan(first - offset_, std::min(next->end, end) - first),
          [](char c) { return c != '\n' && c != '\r'; }, ' ');
    }
    offset_ = end;
    return count;
  }

 private:
  std::unique_ptr<ByteStream> text_;
  std::span<const Stretch> stretches_;
  std::uint64_t offset_;
};

void discard(ByteStream& stream, std::uint64_t bytes) {
  std::array<char, std::size_t{1} << 16> room;
  while (bytes > 0) {
    const std::size_t count =
        stream.read(std::span(room).first(std::min<std::uint64_t>(bytes, room.size())));
    if (count == 0) break;
    bytes -= count;
  }
}

}  // namespace

InputFile::InputFile(const std::string& path, std::string name, std::uint64_t version)
    : name_(std::move(name)),
      reader_(is_remote(path) ? detail::open_remote(path, version)
                              : detail::open_local(path, name_)),
      size_(reader_->facts().size) {}

void InputFile::fill(std::uint64_t offset, std::span<char> out) const {
  if (read_at(offset, out) != out.size()) {
    throw InputError(name_ + ": the file shrank while it was being read");
  }
}

std::size_t ByteStream::fill(std::span<char> out) {
  std::size_t filled = 0;
  while (filled < out.size()) {
    const std::size_t count = read(out.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

std::unique_ptr<ByteStream> open_text(const TextFile& file, std::uint64_t offset) {
  if (file.packing == Packing::parquet) refuse_parquet(file);
  std::unique_ptr<ByteStream> stream;
  if (file.packing == Packing::plain) {
    stream = std::make_unique<PlainStream>(file, file.seekable() ? offset : 0);
  } else {
    stream = file.packing == Packing::gzip ? open_gzip(file) : open_zstd(file);
  }
  if (!file.encoding.empty()) stream = decode(std::move(stream), file);
  if (!file.seekable()) discard(*stream, offset);
  if (file.skipped.empty()) return stream;
  return std::make_unique<BlankedStream>(std::move(stream), file.skipped, offset);
}

void refuse_parquet(const TextFile& file) {
  throw InputError(file.name + ": the file is Parquet, and text is needed here; save it as CSV");
}

}  // namespace hibana
