#pragma once

// A bundle is a folder that runs a program on a node which has none of this machine's files.
//
//     /bin/sh FOLDER/run TICKET_FILE      an executor; the file holds `bytes_of(ticket)`
//     /bin/sh FOLDER/run                  a driver, with its arguments, properties and files
//
// The folder may lie anywhere and be read-only, as may the ticket. The script becomes the program,
// so signals and the exit status are the program's. If the node cannot run it, standard error says
// why. A node that has the `hibana` command can use `hibana/node.hpp` instead. Both heed these:
//
//     TMPDIR               Where all is written. Give each process its own, and remove it after.
//     HIBANA_EXECUTOR_ID   Replaces the ticket's id, so that one ticket can serve all executors.
//     HIBANA_DRIVER_HOST   For a driver: the address at which its executors reach it.
//
// An executor finds its own address, and ends when its driver is gone or has stopped it. If its
// standard input is a `Child`'s, it also ends with that.

#include <string>
#include <string_view>

#include "cluster/process.hpp"
#include "hibana/settings.hpp"

namespace hibana::detail {

/// What begins a program that the nodes have. Its last letter is the first of the path.
inline constexpr std::string_view installed_prefix = "local:///";

class Bundle {
 public:
  /// The one that is, or is to be, in this staging folder. A driver whose nodes share no files has
  /// put its executors' there before it makes its launcher. That one holds no secret.
  static Bundle in(const std::string& staging) { return Bundle(staging + "/bundle"); }
  explicit Bundle(std::string folder) : folder_(std::move(folder)) {}

  [[nodiscard]] const std::string& folder() const { return folder_; }

  /// Makes it run this program's executors.
  void fill_for_executors(const Settings& settings) const;
  /// Makes it run a program, or a Python file if `python` names its interpreter here. The folder is
  /// then the driver's `submitted_part`s too, so such a bundle is as secret as a ticket.
  void fill_for_driver(const Words& words, const std::string& python,
                       const Settings& settings) const;

  /// Writes a tar file beside the folder, with `run` at its top, and returns the path. With
  /// `node_has_hibana`, it is for `hibana node` alone: if the program is the `hibana` command, the
  /// node's own stands in, and the archive is as small as a Python file's.
  [[nodiscard]] std::string pack(bool node_has_hibana = false) const;

  /// The SHA-256 of the names and contents, in hexadecimal.
  [[nodiscard]] std::string digest() const;

 private:
  std::string folder_;
};

}  // namespace hibana::detail
