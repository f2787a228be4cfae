// The driver's end of `Call::files`.

#include <algorithm>
#include <utility>

#include "cluster/order_stream.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "nodes/driver_folder.hpp"
#include "nodes/file_calls.hpp"

namespace hibana::detail {

class DriverFolder::Session {
 public:
  explicit Session(DriverFolder& folder) : folder_(folder) {}

  FileReply answer(Chunks message) try {
    return carry_out(read_file_call<FileRequest>(std::move(message)));
  } catch (const InputError& error) {
    return {FileReply::Outcome::input_error, error.what()};
  } catch (const std::exception& error) {
    return {FileReply::Outcome::job_error, error.what()};
  }

 private:
  using enum FileRequest::Kind;

  static FileReply listing(const std::vector<FileFacts>& all) {
    FileReply reply;
    for (const FileFacts& one : all) {
      reply.entries.push_back({one.path, one.folder, one.size, one.version});
    }
    return reply;
  }

  // That file system refuses any path outside the folder, whatever its scheme.
  FileReply carry_out(const FileRequest& request) {
    FileSystem& files = file_system_for(folder_.name());
    switch (request.kind) {
      case look: {
        const auto facts = files.look(request.path);
        return facts ? listing({*facts}) : FileReply();
      }
      case list:
        return listing(files.list(request.path));
      case read:
        return {.text = piece_of(*files.open(request.path), request)};
      case create:
        writer_ = files.create(request.path);
        break;
      case write:
      case close:
        if (!writer_) throw JobError(request.path + " is not open");
        writer_->write(request.text);
        if (request.kind == close) std::exchange(writer_, nullptr)->close();
        break;
      case make_folder:
        files.make_folder(request.path);
        break;
      case rename:
        return {.text = files.rename(request.path, request.text) ? "done" : ""};
      case remove:
        files.remove(request.path);
        break;
      case digest:
        return {.text = folder_.digest()};
      case library:
        folder_.offer_library(request.path);
        break;
    }
    return {};
  }

  static std::string piece_of(const hibana::FileReader& file, const FileRequest& request) {
    std::string bytes(std::min(request.size, most_bytes_in_a_call), '\0');
    bytes.resize(file.read_at(request.offset, bytes));
    return bytes;
  }

  DriverFolder& folder_;
  std::unique_ptr<hibana::FileWriter> writer_;
};

void DriverFolder::serve(Connection& connection) {
  if (!mounted_) return;
  Session session(*this);
  while (auto message = connection.receive()) {
    if (!connection.send(to_chunks(session.answer(std::move(*message))))) return;
  }
}

}  // namespace hibana::detail
