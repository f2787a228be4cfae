#pragma once

// `Call::files`: how a node reaches its driver's folder. Each request has one reply. The node's
// `hibana` may be of another build, so a change here needs a new `ticket_format`.

#include <cstdint>
#include <string>
#include <vector>

#include "serial/checked.hpp"

namespace hibana::detail {

inline constexpr std::size_t most_bytes_in_a_call = std::size_t{1} << 20;

struct FileRequest {
  enum class Kind : std::uint8_t {
    look,
    list,
    read,    ///< `size` bytes from `offset`.
    create,  ///< Opens the one file that this call writes.
    write,   ///< `text`.
    close,   ///< After writing `text`.
    make_folder,
    rename,  ///< To `text`. The reply has text only if it was done.
    remove,
    digest,   ///< Of the executors' bundle.
    library,  ///< Makes the folder `path`, with the late library of that name and its needs.
  };

  Kind kind = Kind::look;
  std::string path;  ///< A URL.
  std::string text;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct FileReply {
  enum class Outcome : std::uint8_t { done, input_error, job_error };

  struct Entry {
    std::string path;
    bool folder = false;
    std::uint64_t size = 0;
    std::uint64_t version = 0;
  };

  Outcome outcome = Outcome::done;
  std::string text;  ///< What was asked for, or the error's message.
  std::vector<Entry> entries;
};

/// A request or a reply. Throws `JobError` if it is damaged.
template <class Message>
Message read_file_call(Chunks bytes) {
  Reader in(std::move(bytes));
  return decode_checked<Message>(in, "a call for the driver's files");
}

}  // namespace hibana::detail
