#pragma once

// A checkpoint is a folder with a file for each partition. It counts only once the driver has heard
// that all are written, so a half-written one is never read.

#include <string>

#include "hibana/serial/bytes.hpp"
#include "plan/plan.hpp"

namespace hibana::detail {

void write_checkpoint_file(const std::string& folder, CheckpointId id, int partition,
                           const Chunks& state);
Chunks read_checkpoint_file(const std::string& folder, CheckpointId id, int partition);
void delete_checkpoint(const std::string& folder, CheckpointId id);
void delete_checkpoints(const std::string& folder);

}  // namespace hibana::detail
