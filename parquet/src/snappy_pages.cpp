#include "snappy_pages.hpp"

#include <arrow/io/interfaces.h>
#include <parquet/column_page.h>
#include <snappy.h>

#include <algorithm>

#include "memory.hpp"

namespace hibana::detail {
namespace {

void require(bool sound) {
  if (!sound) throw parquet::ParquetException("a page's Snappy data is corrupt");
}

class SnappyPages final : public parquet::PageReader {
 public:
  explicit SnappyPages(std::unique_ptr<PageReader> packed) : packed_(std::move(packed)) {}

  std::shared_ptr<parquet::Page> NextPage() override {
    using namespace parquet;
    std::shared_ptr<Page> page = packed_->NextPage();
    if (!page) return nullptr;
    if (page->type() == PageType::DICTIONARY_PAGE) {
      const auto& old = static_cast<const DictionaryPage&>(*page);
      return std::make_shared<DictionaryPage>(unpack(old), old.num_values(), old.encoding());
    }
    if (page->type() == PageType::DATA_PAGE) {
      const auto& old = static_cast<const DataPageV1&>(*page);
      require(unpack(old)->size() == old.uncompressed_size());
      return std::make_shared<DataPageV1>(buffer_, old.num_values(), old.encoding(),
                                          old.definition_level_encoding(),
                                          old.repetition_level_encoding(), buffer_->size());
    }
    const auto& old = static_cast<const DataPageV2&>(*page);
    const std::int64_t levels =
        std::int64_t{old.definition_levels_byte_length()} + old.repetition_levels_byte_length();
    if (!old.is_compressed() || levels == old.uncompressed_size()) return page;
    require(unpack(old, levels)->size() == old.uncompressed_size());
    return std::make_shared<DataPageV2>(buffer_, old.num_values(), old.num_nulls(), old.num_rows(),
                                        old.encoding(), old.definition_levels_byte_length(),
                                        old.repetition_levels_byte_length(), buffer_->size());
  }

  void set_max_page_header_size(std::uint32_t size) override {
    packed_->set_max_page_header_size(size);
  }

 private:
  /// The first `plain` bytes are not packed. The result lasts until the next page.
  std::shared_ptr<arrow::Buffer> unpack(const parquet::Page& page, std::int64_t plain = 0) {
    require(plain >= 0 && plain <= page.size());
    const auto* const start = reinterpret_cast<const char*>(page.data());
    const auto packed = static_cast<std::size_t>(page.size() - plain);
    std::size_t size = 0;
    require(packed == 0 || snappy::GetUncompressedLength(start + plain, packed, &size));
    PARQUET_THROW_NOT_OK(buffer_->Resize(plain + static_cast<std::int64_t>(size), false));
    char* const out = std::copy_n(start, plain, buffer_->mutable_data_as<char>());
    require(size == 0 || snappy::RawUncompress(start + plain, packed, out));
    return buffer_;
  }

  std::unique_ptr<PageReader> packed_;
  std::shared_ptr<arrow::ResizableBuffer> buffer_ = parquet::AllocateBuffer(limited_pool());
};

}  // namespace

std::unique_ptr<parquet::PageReader> snappy_pages(
    const std::shared_ptr<arrow::io::RandomAccessFile>& file, const parquet::FileMetaData& footer,
    int group, int leaf, parquet::ReaderProperties properties) {
  using Version = parquet::ApplicationVersion;
  const auto rows = footer.RowGroup(group);
  const auto chunk = rows->ColumnChunk(leaf);
  // Arrow has its own ways round the faults of old writers.
  if (chunk->compression() != parquet::Compression::SNAPPY || chunk->crypto_metadata() ||
      footer.writer_version().VersionLt(Version::PARQUET_816_FIXED_VERSION()) ||
      footer.writer_version().VersionLt(Version::PARQUET_CPP_10353_FIXED_VERSION())) {
    return nullptr;
  }
  std::int64_t start = chunk->data_page_offset();
  if (chunk->has_dictionary_page() && chunk->dictionary_page_offset() > 0) {
    start = std::min(start, chunk->dictionary_page_offset());
  }
  const std::int64_t size = chunk->total_compressed_size();
  PARQUET_ASSIGN_OR_THROW(const std::int64_t end, file->GetSize());
  if (start < 0 || size < 0 || size > end - start) return nullptr;  // Arrow refuses it.
  return std::make_unique<SnappyPages>(parquet::PageReader::Open(
      properties.GetStream(file, start, size), chunk->num_values(),
      parquet::Compression::UNCOMPRESSED, properties, *footer.schema()->Column(leaf)));
}

}  // namespace hibana::detail
