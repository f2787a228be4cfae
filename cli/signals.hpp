#pragma once

namespace hibana::cli {

/// Has SIGINT, SIGTERM and SIGHUP remove unfinished output before they end the process.
void clean_up_on_signals();

}  // namespace hibana::cli
