// Datasets from and to text files.

#include <fmt/format.h>

#include <algorithm>

#include "hibana/context.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana {

Dataset<std::string> Context::text_file(const std::string& path, int partitions) {
  const auto lines = [](detail::Task& task, detail::Sink sink, const TextSource& source) {
    detail::Output<std::string> output(task, sink);
    read_lines(source, task.partition(), task.partitions(),
               [&](std::string_view line) { output.push(line); });
    output.flush();
  };
  return Dataset<std::string>(detail::make_node(*this, "text_file", partitions,
                                                detail::Stream::bind(lines, plan_text(path))));
}

void detail::save_text(const NodePointer& text, const std::string& folder) {
  // A part's task runs again only after its first executor is dead, so it may overwrite.
  const auto write_part = [](Task& task, const std::string& staging, const std::string& target) {
    const auto name = fmt::format("/part-{:05}", task.partition());
    OutputFile file(staging + name, target + name);
    for_each_element<std::string>(task, 0, [&](const std::string& lines) { file.write(lines); });
    file.close();
    return Yield();
  };
  AtomicFolder output(folder);
  run_action(text, "save_as_text_file", Produce::bind(write_part, output.staging(), folder), false,
             [](const std::vector<Parcel>& /*nothing*/) {});
  OutputFile(output.staging() + "/_SUCCESS", folder + "/_SUCCESS").close();
  output.commit();
}

}  // namespace hibana
