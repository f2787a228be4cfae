#pragma once

// The engine's side of an RDD: datasets of chunks. Nothing here touches Python.

#include <memory>
#include <string>
#include <vector>

#include "engine/elements/chunk.hpp"
#include "engine/executor/python_step.hpp"
#include "hibana/plan/node.hpp"

namespace hibana::python {

using detail::NodePointer;

NodePointer parallelize(Context& context, std::vector<std::vector<Chunk>> partitions);
/// `contents` says whether the files' text becomes `str` or `bytes`.
NodePointer text_lines(Context& context, const std::string& path, int partitions, Tag contents);
NodePointer whole_texts(Context& context, const std::string& path, int partitions, Tag contents);

/// Partition `i` reads partition `i` of each parent or, for a `product` of two, one pair of them.
NodePointer python_node(Context& context, PythonStep step, int partitions,
                        const std::vector<NodePointer>& parents, bool product);
/// Moves each chunk to its target.
NodePointer shuffle_chunks(const NodePointer& parent, const std::string& name, int partitions);

detail::Paging chunk_paging();
/// The pages of those partitions, in that order.
std::vector<detail::Parcel> gather_chunks(const NodePointer& node, const std::string& name,
                                          const std::vector<int>& partitions);
/// Reads only the chunks' counts.
std::int64_t count_in_chunks(const NodePointer& node);
/// The chunks' bytes are 64-bit hashes.
std::int64_t estimate_distinct_hashes(const NodePointer& node, double relative_error);
/// Each chunk's bytes go into its partition's file as they are.
void save_chunks(const NodePointer& node, const std::string& name, const std::string& folder);

}  // namespace hibana::python
