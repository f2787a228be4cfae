#include <arrow/io/interfaces.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>
#include <mutex>

#include "client.hpp"
#include "hibana/errors.hpp"

namespace hibana::detail {
namespace {

/// `BUCKET/KEY`
std::string key_of(const std::string& url) { return url.substr(url.find("://") + 3); }

class ObjectReader final : public hibana::FileReader {
 public:
  ObjectReader(const Client& client, const std::string& url,
               std::shared_ptr<arrow::io::RandomAccessFile> file)
      : client_(client), file_(std::move(file)) {
    const auto headers = client.checked(file_->ReadMetadata(), url);
    const auto header = [&](const char* name) { return headers->Get(name).ValueOr(""); };
    const std::string tag = header("ETag");
    facts_ = {.path = url,
              .folder = header("Content-Type").contains("-directory"),
              .size = static_cast<std::uint64_t>(client.checked(file_->GetSize(), url)),
              .version = std::hash<std::string>{}(tag.empty() ? header("Last-Modified") : tag)};
  }

  [[nodiscard]] const FileFacts& facts() const override { return facts_; }

  std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
    if (offset >= facts_.size || out.empty()) return 0;
    const auto count = static_cast<std::int64_t>(std::min(out.size(), facts_.size - offset));
    return client_.checked(
        file_->ReadAt(static_cast<std::int64_t>(offset), count, true, out.data()), facts_.path);
  }

 private:
  const Client& client_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  FileFacts facts_;
};

/// Arrow sends a small file in one request, and a larger one in parts of 10 MiB.
class ObjectWriter final : public hibana::FileWriter {
 public:
  ObjectWriter(const Client& client, const std::string& url, const std::string& name)
      : client_(client),
        name_(name),
        stream_(client.checked(client->OpenOutputStream(key_of(url)), name)) {}
  ObjectWriter(const ObjectWriter&) = delete;
  ObjectWriter& operator=(const ObjectWriter&) = delete;

  ~ObjectWriter() override {
    // If the stream is still open, its destructor would publish the file as far as it has got.
    if (!stream_->closed() && (!stream_->Abort().ok() || !stream_->closed())) {
      new std::shared_ptr(std::move(stream_));
    }
  }

  void write(std::string_view bytes) override {
    constexpr std::size_t piece = std::size_t{1} << 23U;
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
      failure_ &= stream_->Write(bytes.substr(at, piece));
      client_.check(failure_, name_);
    }
  }

  void close() override {
    if (failure_.ok()) failure_ = stream_->Close();
    client_.check(failure_, name_);
  }

 private:
  const Client& client_;
  std::string name_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
  arrow::Status failure_;
};

class ArrowBucket final : public S3Bucket {
 public:
  ArrowBucket(const std::string& name, const S3Access& access)
      : name_(name), access_(access), client_(name, access, false) {}

  std::optional<FileFacts> look(const std::string& url) override {
    // Only an open file gives its tag.
    if (key_of(url) != name_) {
      auto file = client_->OpenInputFile(key_of(url));
      if (!is_not_found(file.status())) {
        return ObjectReader(client_, url, client_.checked(std::move(file), url)).facts();
      }
    }
    const auto info = client_.checked(client_->GetFileInfo(key_of(url)), url);
    if (info.IsFile()) return look(url);  // It has just appeared.
    return info.IsDirectory() ? std::optional(FileFacts{url, true}) : std::nullopt;
  }

  std::vector<FileFacts> list(const std::string& url) override {
    arrow::fs::FileSelector folder;
    folder.base_dir = key_of(url);
    folder.allow_not_found = true;
    std::vector<FileFacts> entries;
    for (const auto& info : client_.checked(client_->GetFileInfo(folder), url)) {
      if (info.path().size() <= folder.base_dir.size() + 1) continue;
      entries.push_back(
          {.path = info.base_name(),
           .folder = info.IsDirectory(),
           .size = static_cast<std::uint64_t>(std::max<std::int64_t>(info.size(), 0)),
           .version = static_cast<std::uint64_t>(info.mtime().time_since_epoch().count())});
    }
    return entries;
  }

  std::unique_ptr<hibana::FileReader> open(const std::string& url) override {
    auto file = client_.checked(client_->OpenInputFile(key_of(url)), url);
    return std::make_unique<ObjectReader>(client_, url, std::move(file));
  }

  std::unique_ptr<hibana::FileWriter> create(const std::string& url) override {
    return std::make_unique<ObjectWriter>(client_, url, url);
  }

  /// It begins an upload and calls it off.
  void check_writable(const std::string& url) override {
    std::call_once(made_eager_, [&] { eager_.emplace(name_, access_, true); });
    const ObjectWriter trial(*eager_, url + "/.hibana-trial", url);
  }

  void copy(const std::string& from, const std::string& to) override {
    client_.check(client_->CopyFile(key_of(from), key_of(to)), to);
  }

  void remove(const std::string& url) override {
    if (key_of(url) == name_) throw InputError(url + ": a whole bucket is never removed");
    const auto info = client_.checked(client_->GetFileInfo(key_of(url)), url);
    if (!info.IsFile() && !info.IsDirectory()) return;
    const auto status =
        info.IsFile() ? client_->DeleteFile(key_of(url)) : client_->DeleteDir(key_of(url));
    if (!is_not_found(status)) client_.check(status, url);
  }

 private:
  std::string name_;
  S3Access access_;
  Client client_;
  std::once_flag made_eager_;
  std::optional<Client> eager_;
};

}  // namespace
}  // namespace hibana::detail

const hibana::detail::S3Module hibana_s3_1 = {
    .connect = [](const std::string& bucket, const hibana::detail::S3Access& access)
        -> std::unique_ptr<hibana::detail::S3Bucket> {
      return std::make_unique<hibana::detail::ArrowBucket>(bucket, access);
    }};
