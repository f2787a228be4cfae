// Datasets of lines and of whole files.
#include "hibana/context.hpp"
#include "hibana/io/text_source.hpp"
#include "io/input_file.hpp"
#include "io/input_meter.hpp"

namespace hibana {
namespace {

using namespace detail;
using NamedText = std::pair<std::string, std::string>;

std::string read_whole(const TextFile& file, Claim& claim) {
  const auto stream = open_text(file, file.start);
  std::string text;
  std::size_t filled = 0;
  // A packed file's size is only an estimate.
  for (std::size_t room = file.size + 1; filled == text.size(); room *= 2) {
    claim.set(filled + room);
    text.resize(room);
    filled += stream->fill(std::span(text).subspan(filled));
  }
  text.resize(filled);
  return text;
}

/// A file belongs to the partition in which it starts. Each counts for a byte more than it has, so
/// that an empty one starts somewhere.
void read_whole_files(Task& task, Sink sink, const TextSource& source) {
  const auto total = static_cast<std::int64_t>(source.size() + source.files.size());
  const std::int64_t begin = slice_start(total, task.partition(), task.partitions());
  const std::int64_t end = slice_start(total, task.partition() + 1, task.partitions());
  Claim claim(task);
  std::int64_t start = 0;
  for (const TextFile& file : source.files) {
    if (start >= begin && start < end) {
      NamedText whole{file.name, read_whole(file, claim)};
      count_input(file.start + whole.second.size());
      sink({.data = &whole, .size = 1, .owner = nullptr});
    }
    start += static_cast<std::int64_t>(file.size) + 1;
  }
}

}  // namespace

Dataset<std::string> Context::text_file(const std::string& path, int partitions) {
  const auto lines = [](Task& task, Sink sink, const TextSource& source) {
    Output<std::string> output(task, sink);
    read_lines(source, task.partition(), task.partitions(),
               [&](std::string_view line) { output.push(line); });
    output.flush();
  };
  return Dataset<std::string>(
      make_node(*this, "text_file", partitions, Stream::bind(lines, plan_text(path))));
}

Dataset<NamedText> Context::whole_text_files(const std::string& path, int partitions) {
  return Dataset<NamedText>(make_node(*this, "whole_text_files", partitions,
                                      Stream::bind(fn<read_whole_files>, plan_text(path))));
}

}  // namespace hibana
