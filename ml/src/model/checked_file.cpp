#include "model/checked_file.hpp"

#include "hibana/serial/hash.hpp"

namespace hibana::ml::detail {

std::vector<std::uint64_t> block_checksums(const MappedFile& file, std::uint64_t checksum) {
  std::vector<std::uint64_t> blocks;
  file.sweep([&](std::string_view piece) {
    for (std::size_t start = 0; start < piece.size(); start += CheckedFile::block_bytes) {
      blocks.push_back(hash_bytes(piece.substr(start, CheckedFile::block_bytes), checksum));
    }
  });
  return blocks;
}

CheckedFile::CheckedFile(const std::string& path, const FileRecord& record,
                         const CheckedFile* checksums)
    : path_(path),
      record_(record),
      mapped_(path),
      checksums_(record.first_block ? checksums : nullptr),
      sound_blocks_((size() + block_bytes - 1) / block_bytes) {
  if (size() != record.bytes) {
    throw_damaged(path, "it has " + std::to_string(size()) + " bytes and not " +
                            std::to_string(record.bytes));
  }
}

std::string_view CheckedFile::whole() const {
  if (!sound_.load(std::memory_order_relaxed)) {
    if (mapped_.checksum() != record_.checksum) throw_damaged(path_, "its checksum does not match");
    sound_.store(true, std::memory_order_relaxed);
  }
  return mapped_.bytes();
}

void CheckedFile::check_block(std::size_t block) const {
  if (checksums_ != nullptr) {
    // The entry needs no check of its own: a damaged one cannot match.
    const auto entries = checksums_->mapped_.as<std::uint64_t>();
    const std::uint64_t entry = *record_.first_block + block;
    const std::string_view bytes = mapped_.bytes().substr(block * block_bytes, block_bytes);
    if (entry < entries.size() && entries[entry] == hash_bytes(bytes, record_.checksum)) {
      sound_blocks_[block].store(true, std::memory_order_relaxed);
      return;
    }
    checksums_->whole();
    throw_damaged(path_, "its checksum does not match");
  }
  whole();
}

}  // namespace hibana::ml::detail
