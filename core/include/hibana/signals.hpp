#pragma once

namespace hibana {

/// Has SIGINT, SIGTERM and SIGHUP remove unfinished output and temporary files before they end the
/// process, and makes a file size limit a failed write. A signal that the program already handles
/// or ignores is left alone. `run` calls this; a program that makes its own `Context` may.
void clean_up_on_signals();

}  // namespace hibana
