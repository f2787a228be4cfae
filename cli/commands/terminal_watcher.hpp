#pragma once

#include <cstdio>
#include <optional>

#include "hibana/applications.hpp"
#include "invocation.hpp"
#include "output/destination.hpp"

namespace hibana::cli {

/// Passes an application's two streams to the command's own.
class TerminalWatcher final : public ApplicationWatcher {
 public:
  void notice(std::string_view text) override { tell("note", text); }
  void output(std::string_view bytes) override { Destination(std::nullopt).write(bytes); }
  void errors(std::string_view bytes) override {
    std::fwrite(bytes.data(), 1, bytes.size(), stderr);
  }
};

}  // namespace hibana::cli
