#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "hibana/io/file_system.hpp"
#include "nodes/file_calls.hpp"
#include "rpc/connection.hpp"

namespace hibana::detail {

/// A driver's folder, from a node. Threads that use it at once each get a call of their own.
class FileClient final : public FileSystem {
 public:
  FileClient(std::string address, Access access)
      : address_(std::move(address)), access_(std::move(access)) {}

  std::optional<FileFacts> look(const std::string& path) override;
  std::vector<FileFacts> list(const std::string& folder) override;
  std::unique_ptr<hibana::FileReader> open(const std::string& path) override;
  std::unique_ptr<hibana::FileWriter> create(const std::string& path) override;
  void make_folder(const std::string& path) override;
  bool rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;

  /// Throws what the driver threw, or a `JobError` if it does not answer.
  FileReply ask(const FileRequest& request);

  /// Copies a file or folder to this machine, but for the files that are there with the same size.
  /// Each appears whole, and may be run.
  void download(const FileFacts& from, const std::string& to);

 private:
  class Download;
  class Upload;

  std::unique_ptr<Caller> take_call();
  void give_back(std::unique_ptr<Caller> call);
  FileReply ask_on(std::unique_ptr<Caller>& call, const FileRequest& request) const;

  std::string address_;
  Access access_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Caller>> idle_;
};

}  // namespace hibana::detail
