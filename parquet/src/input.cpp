#include "input.hpp"

#include <arrow/buffer.h>
#include <arrow/result.h>

#include <algorithm>

#include "memory.hpp"

namespace hibana::detail {
namespace {

using std::int64_t;
using BufferResult = arrow::Result<std::shared_ptr<arrow::Buffer>>;

class Input final : public arrow::io::RandomAccessFile {
 public:
  explicit Input(std::shared_ptr<const hibana::FileReader> bytes) : bytes_(std::move(bytes)) {}

  arrow::Result<int64_t> GetSize() override { return size(); }

  arrow::Result<int64_t> ReadAt(int64_t offset, int64_t count, bool may_be_short,
                                void* out) override {
    if (offset < 0 || count < 0) return arrow::Status::Invalid("a range lies outside the file");
    const auto filled = static_cast<int64_t>(
        bytes_->read_at(offset, {static_cast<char*>(out), static_cast<std::size_t>(count)}));
    if (filled < count && !may_be_short) return arrow::Status::IOError("the file is too short");
    return filled;
  }

  BufferResult ReadAt(int64_t offset, int64_t count, bool may_be_short) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr buffer,
                          arrow::AllocateResizableBuffer(count, limited_pool()));
    ARROW_ASSIGN_OR_RAISE(count, ReadAt(offset, count, may_be_short, buffer->mutable_data()));
    ARROW_RETURN_NOT_OK(buffer->Resize(count, false));
    buffer->ZeroPadding();
    return buffer;
  }

  arrow::Result<int64_t> ReadAt(int64_t offset, int64_t count, void* out) override {
    return ReadAt(offset, count, true, out);
  }
  BufferResult ReadAt(int64_t offset, int64_t count) override {
    return ReadAt(offset, count, true);
  }

  arrow::Result<int64_t> Read(int64_t count, void* out) override {
    return ReadAt(advance(count), count, out);
  }
  BufferResult Read(int64_t count) override { return ReadAt(advance(count), count); }
  arrow::Status Seek(int64_t offset) override {
    position_ = offset;
    return arrow::Status::OK();
  }
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  [[nodiscard]] int64_t size() const { return static_cast<int64_t>(bytes_->facts().size); }
  int64_t advance(int64_t count) {
    return std::exchange(position_, std::min(position_ + count, size()));
  }

  std::shared_ptr<const hibana::FileReader> bytes_;
  int64_t position_ = 0;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> as_arrow_file(
    std::shared_ptr<const hibana::FileReader> bytes) {
  return std::make_shared<Input>(std::move(bytes));
}

}  // namespace hibana::detail
