#pragma once

// A network's folder (docs/graph-format.md). It holds the columns of the file that it came from,
// which pass for that file with every reader, and the built graph, which spares most of them that.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/network_file.hpp"
#include "hibana/context.hpp"
#include "hibana/graph/network/options.hpp"
#include "storage/columns.hpp"

namespace hibana::graph {

/// The one name that readers of a folder do not skip, and so what they know the folder by.
inline constexpr std::string_view saved_mark = "hibana-network";
inline constexpr std::string_view saved_facts = "_facts";
inline constexpr std::string_view saved_links = "_links";
inline constexpr std::string_view saved_graph = "_graph";

/// The order and types of these fields are the format.
struct SavedFacts {
  struct Built {
    Direction direction;
    std::uint8_t cost_type;
    std::optional<std::int32_t> scale;
    bool direction_in_doubt;
  };

  std::optional<Direction> direction;  ///< What the file or the options stated.
  std::string weight;
  std::string cost_name;
  bool has_costs = false;
  bool has_names = false;
  bool in_parts = false;  ///< Whether it came from a table or a DIMACS file.
  std::uint32_t declared_vertices = 0;
  std::optional<Built> built;
};

struct SavedNetwork {
  std::string folder;
  std::uint64_t stamp = 0;
  SavedFacts facts;
  std::vector<BinaryFile> links;

  /// The links of one of `parts` runs of the files, a file at a time.
  void for_each_draft(int part, int parts, const std::function<void(AtlasDraft)>& visit) const;
};

[[nodiscard]] bool is_saved(const TextSource& text);
[[nodiscard]] SavedNetwork open_saved(const TextSource& text);

/// The reader for `read_whole`.
void read_saved(NetworkFile& file);

/// The folder as a table for executors, unless the costs have to be measured.
[[nodiscard]] std::optional<LinkSource> plan_saved(const SavedNetwork& saved,
                                                   const TextSource& text,
                                                   const std::string& weight);

/// What `read_table` does, for such a table that is `in_parts`.
void read_saved_part(const LinkSource& source, int part, int parts, IdEncoder& ids,
                     const std::function<void(const TableBatch&)>& visit);

/// Reads `text` and fills in the links of `saved.folder`, and their facts.
void save_links(Context& context, const TextSource& text, const NetworkOptions& options,
                int partitions, SavedNetwork& saved);
void save_links(const LinkTable& links, std::optional<Direction> direction, SavedNetwork& saved);
/// Completes the folder.
void save_facts(const SavedNetwork& saved);

}  // namespace hibana::graph
