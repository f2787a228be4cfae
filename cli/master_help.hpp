#pragma once

namespace hibana::cli {

/// What `--help` says of `--master`.
inline constexpr const char* master_help =
    "local[N], local[*] (the default), local-cluster[EXECUTORS,CORES,MB], hibana://HOST:7077, "
    "slurm, yarn or k8s://URL";

}  // namespace hibana::cli
