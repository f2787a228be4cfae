#include "hibana/serial/bytes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "hibana/errors.hpp"

namespace hibana {

void Writer::write_across_chunks(const char* data, std::size_t size) {
  while (size > 0) {
    if (used_ == chunk_size) {
      full_.push_back(std::exchange(last_, {}));
      used_ = 0;
    }
    const std::size_t part = std::min(size, chunk_size - used_);
    const std::size_t wanted = full_.empty() ? std::bit_ceil(used_ + part + 64) : chunk_size;
    if (used_ + part > last_.size()) {
      last_.resize_and_overwrite(std::min(wanted, chunk_size),
                                 [](char* /*bytes*/, std::size_t room) { return room; });
    }
    std::memcpy(last_.data() + used_, data, part);
    used_ += part;
    data += part;
    size -= part;
  }
}

void Writer::overwrite(std::size_t position, const void* data, std::size_t size) {
  for (const char byte : std::string_view(static_cast<const char*>(data), size)) {
    const std::size_t chunk = position / chunk_size;
    (chunk < full_.size() ? full_[chunk] : last_)[position++ % chunk_size] = byte;
  }
}

Chunks Writer::finish() && {
  last_.resize(used_);
  full_.push_back(std::move(last_));
  return std::move(full_);
}

Reader::Reader(Chunks chunks, const detail::Attachments* attachments)
    : chunks_(std::make_shared<const Chunks>(std::move(chunks))), attachments_(attachments) {
  for (const auto& chunk : *chunks_) end_ += chunk.size();
  seek(0);
}

void Reader::seek(std::size_t position) {
  piece_ = position == end_ ? std::string_view()
                            : std::string_view(chunks_->at(position / chunk_size))
                                  .substr(position % chunk_size, end_ - position);
  next_ = position + piece_.size();
}

void Reader::require(std::size_t size) const {
  if (size > remaining()) {
    throw JobError("an encoded value ended early; a Codec must read exactly what it wrote");
  }
}

void Reader::read_across_chunks(char* data, std::size_t size) {
  require(size);
  while (size > 0) {
    if (piece_.empty()) seek(next_);
    const std::size_t part = piece_.copy(data, size);
    piece_.remove_prefix(part);
    data += part;
    size -= part;
  }
}

Reader Reader::split_off(std::size_t size) {
  require(size);
  const std::size_t position = next_ - piece_.size();
  Reader part = *this;
  part.end_ = position + size;
  part.seek(position);
  seek(position + size);
  return part;
}

void Reader::copy_rest_to(Writer& out) const {
  for (Reader rest = *this; rest.remaining() > 0; rest.seek(rest.next_)) {
    out.write(rest.piece_.data(), rest.piece_.size());
  }
}

}  // namespace hibana
