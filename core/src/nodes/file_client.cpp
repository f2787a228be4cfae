#include "nodes/file_client.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "cluster/order_stream.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/paths.hpp"
#include "storage/local.hpp"
#include "storage/pieces.hpp"

namespace hibana::detail {
namespace {

using Kind = FileRequest::Kind;

std::vector<FileFacts> facts_in(const FileReply& reply) {
  std::vector<FileFacts> all;
  for (const auto& [path, folder, size, version] : reply.entries) {
    all.push_back({path, folder, size, version});
  }
  return all;
}

}  // namespace

class FileClient::Download final : public hibana::FileReader {
 public:
  Download(FileClient& client, FileFacts facts) : client_(client), facts_(std::move(facts)) {}

  [[nodiscard]] const FileFacts& facts() const override { return facts_; }

  std::size_t read_at(std::uint64_t offset, std::span<char> out) const override {
    std::size_t filled = 0;
    while (filled < out.size() && offset + filled < facts_.size) {
      const FileReply piece = client_.ask({.kind = Kind::read,
                                           .path = facts_.path,
                                           .offset = offset + filled,
                                           .size = out.size() - filled});
      if (piece.text.empty()) break;
      filled += piece.text.copy(out.data() + filled, out.size() - filled);
    }
    return filled;
  }

 private:
  FileClient& client_;
  FileFacts facts_;
};

/// It keeps one call, since the driver holds the open file with that.
class FileClient::Upload final : public hibana::FileWriter {
 public:
  Upload(FileClient& client, std::string path)
      : client_(client), path_(std::move(path)), call_(client.take_call()) {
    send(Kind::create);
  }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      const std::size_t taken = std::min(bytes.size(), most_bytes_in_a_call - pending_.size());
      pending_.append(bytes.substr(0, taken));
      bytes.remove_prefix(taken);
      if (pending_.size() == most_bytes_in_a_call) send(Kind::write);
    }
  }

  void close() override {
    if (closed_) return;
    send(Kind::close);
    closed_ = true;
    client_.give_back(std::move(call_));
  }

 private:
  void send(Kind kind) { client_.ask_on(call_, {kind, path_, std::exchange(pending_, {})}); }

  FileClient& client_;
  std::string path_;
  std::unique_ptr<Caller> call_;
  std::string pending_;
  bool closed_ = false;
};

std::optional<FileFacts> FileClient::look(const std::string& path) {
  const auto found = facts_in(ask({Kind::look, path}));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<FileFacts> FileClient::list(const std::string& folder) {
  return facts_in(ask({Kind::list, folder}));
}

std::unique_ptr<hibana::FileReader> FileClient::open(const std::string& path) {
  const auto facts = look(path);
  if (!facts || facts->folder) throw InputError(path + ": no such file");
  return std::make_unique<Download>(*this, *facts);
}

std::unique_ptr<hibana::FileWriter> FileClient::create(const std::string& path) {
  return std::make_unique<Upload>(*this, path);
}

void FileClient::make_folder(const std::string& path) { ask({Kind::make_folder, path}); }

bool FileClient::rename(const std::string& from, const std::string& to) {
  return !ask({Kind::rename, from, to}).text.empty();
}

void FileClient::remove(const std::string& path) { ask({Kind::remove, path}); }

void FileClient::download(const FileFacts& from, const std::string& to) {
  FileSystem& disk = local_file_system();
  if (from.folder) {
    disk.make_folder(to);
    for (const FileFacts& entry : list(from.path)) try {
        download(entry, join_path(to, base_name(entry.path)));
      } catch (const InputError&) {
        if (look(entry.path)) throw;  // Else it was one of the driver's passing files.
      }
    return;
  }
  if (const auto had = disk.look(to); had && had->size == from.size) return;
  const std::string unfinished = join_path(parent_of(to), ".hibana-download");
  pour(Download(*this, from), *disk.create(unfinished));
  if (chmod(unfinished.c_str(), S_IRWXU) != 0 || std::rename(unfinished.c_str(), to.c_str()) != 0) {
    throw JobError(cannot_write(to, errno));
  }
}

FileReply FileClient::ask(const FileRequest& request) {
  auto call = take_call();
  FileReply reply = ask_on(call, request);
  give_back(std::move(call));
  return reply;
}

std::unique_ptr<Caller> FileClient::take_call() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return connect(address_, access_, Call::files);
  }
  auto call = std::move(idle_.back());
  idle_.pop_back();
  return call;
}

void FileClient::give_back(std::unique_ptr<Caller> call) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(call));
}

FileReply FileClient::ask_on(std::unique_ptr<Caller>& call, const FileRequest& request) const {
  if (!call) throw JobError(request.path + ": the call to the driver has ended");
  call->send(to_chunks(request));
  auto message = call->receive();
  if (!message) {
    throw JobError(fmt::format("calling the driver at {}: {}", address_,
                               std::exchange(call, nullptr)->cause_of_end()));
  }
  auto reply = read_file_call<FileReply>(std::move(*message));
  if (reply.outcome == FileReply::Outcome::input_error) throw InputError(reply.text);
  if (reply.outcome != FileReply::Outcome::done) throw JobError(reply.text);
  return reply;
}

}  // namespace hibana::detail
