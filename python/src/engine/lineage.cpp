#include "engine/lineage.hpp"

#include <cstring>
#include <utility>

#include "hibana/context.hpp"

namespace hibana::python {
namespace {

using namespace detail;

void hand_over(Sink sink, Chunk chunk) { sink({.data = &chunk, .size = 1, .owner = nullptr}); }

void read_slice(Task& task, Sink sink, const Broadcast<std::vector<std::vector<Chunk>>>& all) {
  const auto owner = std::make_shared<const std::remove_cvref_t<decltype(all)>>(all);
  const std::vector<Chunk>& chunks = all->at(task.partition());
  if (!chunks.empty()) sink({.data = chunks.data(), .size = chunks.size(), .owner = owner});
}

void pack_lines(Task& task, Sink sink, Tag contents) {
  TagStream stream;
  std::int64_t count = 0;
  const auto flush = [&] { hand_over(sink, {0, std::exchange(count, 0), stream.finish()}); };
  for_each_element<std::string>(task, 0, [&](const std::string& line) {
    stream.add_string(contents, line);
    ++count;
    if (stream.size() >= chunk_bytes) flush();
  });
  if (count > 0) flush();
}

void pack_files(Task& task, Sink sink, Tag contents) {
  for_each_element<std::pair<std::string, std::string>>(task, 0, [&](const auto& file) {
    TagStream stream;
    stream.add(Tag::tuple, std::uint8_t{2});
    stream.add_string(Tag::text, file.first);
    stream.add_string(contents, file.second);
    hand_over(sink, {0, 1, stream.finish()});
  });
}

Yield split_by_target(Task& task, int partitions) {
  return ShuffleWriter<Chunk>(task, partitions).write([](const Chunk& chunk) {
    return chunk.target;
  });
}

Yield sum_counts(Task& task) {
  std::int64_t count = 0;
  for_each_element<Chunk>(task, 0, [&](const Chunk& chunk) { count += chunk.count; });
  return Yield::of(count);
}

void spread_hashes(Task& task, Sink sink) {
  transform_stream<Chunk, std::uint64_t>(task, sink, [](auto& output, const Chunk& chunk) {
    for (std::size_t at = 0; at < chunk.bytes.size(); at += sizeof(std::uint64_t)) {
      std::uint64_t hash = 0;
      std::memcpy(&hash, chunk.bytes.data() + at, sizeof hash);
      output.push(mix(hash));
    }
  });
}

void write_chunks(Task& task, ByteSink file) {
  for_each_element<Chunk>(task, 0, [&](const Chunk& chunk) { file(chunk.bytes); });
}

NodePointer converted(const NodePointer& parent, const char* name, Stream how) {
  return make_node(context_of(*parent), name, partitions_of(*parent), std::move(how), {parent});
}

}  // namespace

NodePointer parallelize(Context& context, std::vector<std::vector<Chunk>> partitions) {
  const auto count = static_cast<int>(partitions.size());
  return make_node(context, "parallelize", count,
                   Stream::bind(fn<read_slice>, context.broadcast(std::move(partitions))));
}

NodePointer text_lines(Context& context, const std::string& path, int partitions, Tag contents) {
  return converted(context.text_file(path, partitions).node(), "lines for Python",
                   Stream::bind(fn<pack_lines>, contents));
}

NodePointer whole_texts(Context& context, const std::string& path, int partitions, Tag contents) {
  return converted(context.whole_text_files(path, partitions).node(), "files for Python",
                   Stream::bind(fn<pack_files>, contents));
}

NodePointer python_node(Context& context, PythonStep step, int partitions,
                        const std::vector<NodePointer>& parents, bool product) {
  std::string name = step.name;
  auto compute = Stream::bind(fn<run_python_step>, std::move(step));
  if (product) return make_product(parents.at(0), parents.at(1), std::move(compute));
  return make_node(context, std::move(name), partitions, std::move(compute),
                   {parents.begin(), parents.end()});
}

NodePointer shuffle_chunks(const NodePointer& parent, const std::string& name, int partitions) {
  check_partition_count(partitions);
  return shuffle<Chunk>(parent, name.c_str(), partitions,
                        Produce::bind(fn<split_by_target>, partitions));
}

Paging chunk_paging() { return paging_of<Chunk>(); }

std::vector<Parcel> gather_chunks(const NodePointer& node, const std::string& name,
                                  const std::vector<int>& partitions) {
  std::vector<Parcel> all;
  for (auto& pages : run_job(make_action(node, name, collect_pages(chunk_paging())), partitions)) {
    all.append_range(std::move(pages));
  }
  return all;
}

std::int64_t count_in_chunks(const NodePointer& node) {
  std::int64_t count = 0;
  run_action(node, "count", Produce::bind(fn<sum_counts>), false, [&](std::vector<Parcel> result) {
    count += std::move(result.front()).take<std::int64_t>();
  });
  return count;
}

std::int64_t estimate_distinct_hashes(const NodePointer& node, double relative_error) {
  return estimate_distinct(converted(node, "hashes", Stream::bind(fn<spread_hashes>)),
                           relative_error);
}

void save_chunks(const NodePointer& node, const std::string& name, const std::string& folder) {
  save_parts(node, name, folder, WritePart::bind(fn<write_chunks>));
}

}  // namespace hibana::python
