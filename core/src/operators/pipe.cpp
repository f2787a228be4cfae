#include "hibana/operators/pipe.hpp"

#include <string_view>
#include <utility>

#include "hibana/errors.hpp"
#include "hibana/plan/output.hpp"
#include "operators/early_stop.hpp"
#include "operators/subprocess.hpp"

namespace hibana::detail {
namespace {

void run_command(Task& task, Sink sink, const WritePart& write,
                 const std::vector<std::string>& words) {
  Output<std::string> output(task, sink);
  std::string line;
  Claim claim(task);
  const auto receive = [&](std::string_view text) {
    task.stop_if_cancelled();
    for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
      line += text.substr(0, end);
      if (line.ends_with('\r')) line.pop_back();
      output.push(std::exchange(line, {}));
      text.remove_prefix(end + 1);
    }
    claim.cover(2 * (line.size() + text.size()));
    line += text;
  };
  Subprocess command(words);
  read_until_stopped([&](auto stop) {
    write(task, [&](std::string_view text) {
      if (!command.feed(text, receive)) stop();
    });
  });
  command.finish(receive);
  if (!line.empty()) output.push(std::move(line));
  output.flush();
}

}  // namespace

NodePointer make_pipe(const NodePointer& parent, WritePart write,
                      std::vector<std::string> command) {
  if (command.empty()) throw InputError("pipe needs a command, as a program and its arguments");
  return make_node(context_of(*parent), "pipe", partitions_of(*parent),
                   Stream::bind(fn<run_command>, std::move(write), std::move(command)), {parent});
}

}  // namespace hibana::detail
