#pragma once

// The formats that one process reads whole. Each reader throws `InputError` with place and cause.

#include "formats/demand_list.hpp"
#include "formats/network_file.hpp"

namespace hibana::graph {

struct XmlElement;

/// Whether a line that starts with this word opens a Matrix Market file.
[[nodiscard]] bool is_matrix_market_banner(std::string_view word);

void read_adjacency_list(NetworkFile& file);
void read_dimacs_with_coordinates(NetworkFile& file);
void read_gml(NetworkFile& file);
void read_graphalytics(NetworkFile& file);
void read_graphml(const XmlElement& root, NetworkFile& file);
void read_matrix_market(NetworkFile& file);
void read_metis(NetworkFile& file);
void read_node_link(NetworkFile& file);
void read_repetita(NetworkFile& file);
void read_sndlib(NetworkFile& file);
void read_sndlib_xml(const XmlElement& root, NetworkFile& file);
void read_tntp(NetworkFile& file);

void read_node_link_demands(DemandList& list);
void read_repetita_demands(DemandList& list);
void read_sndlib_demands(DemandList& list);
void read_sndlib_xml_demands(DemandList& list);
void read_tntp_trips(DemandList& list);

}  // namespace hibana::graph
