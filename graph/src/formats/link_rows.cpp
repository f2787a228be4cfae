#include "formats/link_rows.hpp"

#include <algorithm>
#include <ranges>

#include "formats/memory_source.hpp"
#include "formats/saved.hpp"
#include "formats/whole_source.hpp"
#include "hibana/errors.hpp"
#include "hibana/graph/links.hpp"
#include "hibana/ids/numbering.hpp"

namespace hibana::graph {
namespace {

std::string negative_cost(const Decimal& cost) {
  return "cost " + cost.str() +
         " is negative, and routes need costs from 0 up; choose another column with --weight, or "
         "count links with --weight hops";
}

std::optional<std::string> check_costs(const TableBatch& batch) {
  const auto costs = batch.columns[LinkSource::cost].numbers;
  std::int64_t signs = 0;
  for (const Decimal& cost : costs) signs |= cost.mantissa;
  if (signs >= 0) return std::nullopt;
  return negative_cost(std::ranges::min(costs, {}, &Decimal::mantissa));
}

void append(Array<std::uint32_t>& column, std::span<const std::uint32_t> codes) {
  const std::size_t before = column.size();
  column.resize(before + codes.size());
  std::ranges::copy(codes, column.data() + before);
}

std::vector<EndsChunk> read_part(const Peer& peer, const LinkSource& source,
                                 const OtherColumns& others, IdEncoder& ids) {
  const auto check = [&](const TableBatch& batch) {
    auto fault = others.allow_negative_costs ? std::nullopt : check_costs(batch);
    return fault || !source.is_dimacs() ? fault : check_dimacs_rows(source, batch, ids);
  };
  const std::size_t capacity = chunk_capacity(source);
  std::vector<EndsChunk> chunks;
  const auto keep = [&](const TableBatch& batch) {
    for (std::size_t row = 0; row < batch.rows;) {
      if (chunks.empty() || chunks.back().from.size() == capacity) {
        chunks.emplace_back().from.reserve(capacity);
        chunks.back().to.reserve(capacity);
      }
      const std::size_t rows = std::min(batch.rows - row, capacity - chunks.back().from.size());
      append(chunks.back().from, batch.columns[LinkSource::start].ids.subspan(row, rows));
      append(chunks.back().to, batch.columns[LinkSource::end].ids.subspan(row, rows));
      others.visit(batch, row, rows, chunks.size() - 1);
      row += rows;
    }
  };
  const auto check_and_keep = [&](const TableBatch& batch) {
    if (const auto fault = check(batch)) throw InputError(source.table.source.name + ": " + *fault);
    keep(batch);
  };
  if (source.format == LinkFormat::memory) {
    read_memory_part(source, peer.index(), peer.count(), ids, check_and_keep);
    return chunks;
  }
  if (source.format != LinkFormat::whole && is_saved(source.table.source)) {
    read_saved_part(source, peer.index(), peer.count(), ids, check_and_keep);
    return chunks;
  }
  if (source.format != LinkFormat::whole) {
    read_table(source.table, peer.index(), peer.count(), {{&ids, &ids}, check}, keep);
    return chunks;
  }
  if (source.reads(LinkSource::cost) && source.atlas->has_negative_costs &&
      !others.allow_negative_costs) {
    const AtlasArc& arc = *std::ranges::min_element(source.atlas->arcs, {}, &AtlasArc::cost);
    throw InputError(source.atlas->source + ": link " + excerpt(source.atlas->link_name(arc.link)) +
                     ": " + negative_cost(source.atlas->decimal(arc.cost)));
  }
  read_whole_part(source, peer.index(), peer.count(), ids, keep);
  return chunks;
}

/// This partition's share of the vertices that exist whether or not a row names them.
Array<std::uint32_t> declared_share(const Peer& peer, const LinkSource& source, IdEncoder& ids) {
  const std::uint64_t declared = source.declared_vertices;
  const auto start = [&](int part) {
    return static_cast<std::uint32_t>(1 + (declared * part / peer.count()));
  };
  auto share = std::views::iota(start(peer.index()), start(peer.index() + 1)) |
               std::ranges::to<Array<std::uint32_t>>();
  if (source.format == LinkFormat::whole) {
    for (std::uint32_t& vertex : share) vertex = ids.encode(source.atlas->name(vertex - 1));
  } else if (source.format == LinkFormat::memory) {
    for (std::uint32_t& vertex : share) vertex = source.links->vertices[vertex - 1];
  }
  return share;
}

}  // namespace

Rounds<LinkRows> read_link_rows(Peer& peer, const LinkSource& source, const OtherColumns& others) {
  IdEncoder ids;
  LinkRows rows{.chunks = read_part(peer, source, others, ids)};
  std::uint64_t own_rows = 0;
  for (const EndsChunk& chunk : rows.chunks) own_rows += chunk.from.size();
  const auto counts = co_await peer.all_gather(own_rows);
  for (int part = 0; part < peer.count(); ++part) {
    if (part == peer.index()) rows.first = rows.total;
    rows.total += *counts[part];
  }
  if (source.is_dimacs()) check_dimacs_count(source, rows.total);
  if (rows.total == 0 && source.declared_vertices == 0) {
    throw InputError(source.table.source.name + ": there are no links");
  }

  Array<std::uint32_t> declared = declared_share(peer, source, ids);
  IdColumns columns = {declared};
  for (EndsChunk& chunk : rows.chunks) columns.insert(columns.end(), {chunk.from, chunk.to});
  rows.vertices = co_await number_ids(peer, ids, std::move(columns));
  co_return std::move(rows);
}

bool stops_at_negative_cost(const LinkSource& source) {
  if (!source.reads(LinkSource::cost)) return false;
  if (source.format == LinkFormat::whole) return source.atlas->has_negative_costs;
  struct Found {};
  IdEncoder ids;
  // As a check, it also sees the rows above another fault in the same batch.
  const auto look = [&](const TableBatch& batch) -> std::optional<std::string> {
    if (check_costs(batch)) throw Found();
    ids = IdEncoder();
    return std::nullopt;
  };
  try {
    if (source.format == LinkFormat::memory) {
      read_memory_part(source, 0, 1, ids, look);
    } else if (is_saved(source.table.source)) {
      read_saved_part(source, 0, 1, ids, look);
    } else {
      read_table(source.table, 0, 1, {{&ids, &ids}, look}, [](const TableBatch&) {});
    }
  } catch (const Found&) {
    return true;
  } catch (const InputError&) {
    return false;
  }
  return false;
}

std::optional<Direction> stated_direction(const LinkSource& source, const NetworkOptions& options) {
  return agreed_direction(source.table.source.name, source.direction, options.direction);
}

std::size_t chunk_capacity(const LinkSource& source) {
  constexpr std::uint64_t small_file = std::uint64_t{1} << 25;
  constexpr std::uint64_t usual_row = 16;
  const std::uint64_t bytes = source.format == LinkFormat::memory
                                  ? usual_row * source.links->from.size()
                                  : source.table.source.size();
  return bytes < small_file ? std::size_t{1} << 16 : Links<None>::chunk_rows;
}

}  // namespace hibana::graph
