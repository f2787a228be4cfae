// A subcommand of `hibana`. To add one, write a file in commands/ and list it in families/.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "argument.hpp"

namespace hibana::cli {

class Invocation;

struct Description {
  std::string name;
  std::string summary;
  std::string example;  // a whole command line, with which the help ends
  std::vector<Argument> arguments;
  bool plain_output = false;  // whether --output also takes .txt and .wel
};

class Command {
 public:
  virtual ~Command() = default;

  /// Declares the arguments, bound to members of this object.
  virtual Description describe() = 0;

  /// Does the work, on the driver. An `InputError` means exit status 2, any other exception 1.
  virtual void run(Invocation& invocation) = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

}  // namespace hibana::cli
