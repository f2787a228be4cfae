#include "s3/file_system.hpp"

#include <map>
#include <mutex>

#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "io/arrow_module.hpp"
#include "s3/access.hpp"
#include "storage/object_commit.hpp"

namespace hibana::detail {
namespace {

const S3Module& s3_module() {
  static const void* const module = load_arrow_module("S3", "libhibana_s3.so", "hibana_s3_1");
  return *static_cast<const S3Module*>(module);
}

class S3 final : public FileSystem {
 public:
  explicit S3(S3Access access) : access_(std::move(access)) {}

  std::optional<FileFacts> look(const std::string& path) override {
    auto found = bucket_of(path).look(tidy(path));
    if (found) found->path = path;
    return found;
  }

  std::vector<FileFacts> list(const std::string& folder) override {
    std::vector<FileFacts> entries = bucket_of(folder).list(tidy(folder));
    for (FileFacts& entry : entries) entry.path = join_path(folder, entry.path);
    return entries;
  }

  std::unique_ptr<hibana::FileReader> open(const std::string& path) override {
    return bucket_of(path).open(tidy(path));
  }

  std::unique_ptr<hibana::FileWriter> create(const std::string& path) override {
    return bucket_of(path).create(tidy(path));
  }

  /// There is nothing to make, but a job should not learn only at its end that it may not write.
  void make_folder(const std::string& path) override { bucket_of(path).check_writable(tidy(path)); }

  bool rename(const std::string& from, const std::string& to) override {
    if (look(to)) return false;
    const auto source = look(from);
    if (!source) throw InputError(from + ": no such file or folder");
    source->folder ? copy_folder(*this, from, to) : copy(from, to);
    remove(from);
    return true;
  }

  void remove(const std::string& path) override { bucket_of(path).remove(tidy(path)); }

  [[nodiscard]] bool renames() const override { return false; }

  void copy(const std::string& from, const std::string& to) override {
    constexpr std::uint64_t largest_copy = std::uint64_t{5} << 30U;
    S3Bucket& bucket = bucket_of(to);
    const auto source = look(from);
    if (&bucket_of(from) != &bucket || (source && source->size > largest_copy)) {
      return FileSystem::copy(from, to);
    }
    bucket.copy(tidy(from), tidy(to));
  }

  std::string canonical(const std::string& path) override {
    return "s3://" + bucket_name(path) + tidy(path).substr(url_root(path).size());
  }

 private:
  static std::string bucket_name(const std::string& path) {
    const std::string name(url_root(path).substr(path.find(':') + 3));
    // A secret may have a slash in it, so the URL is not shown.
    if (name.contains('@') || name.contains(':')) {
      throw InputError(
          "an S3 URL starts with a bucket's name, and holds no keys or port; set "
          "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL");
    }
    if (name.empty()) throw InputError(path + ": names no bucket; write s3://BUCKET/KEY");
    return name;
  }

  std::string tidy(const std::string& path) { return FileSystem::canonical(path); }

  S3Bucket& bucket_of(const std::string& path) {
    const std::string name = bucket_name(path);
    const std::scoped_lock lock(mutex_);
    auto& bucket = buckets_[name];
    if (!bucket) bucket = s3_module().connect(name, access_);
    return *bucket;
  }

  S3Access access_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<S3Bucket>> buckets_;
};

}  // namespace

std::unique_ptr<FileSystem> make_s3(const StorageSettings& settings) {
  return std::make_unique<S3>(s3_access(settings));
}

}  // namespace hibana::detail
