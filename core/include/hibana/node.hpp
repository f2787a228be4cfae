#pragma once

// What a pod or a worker runs, where the `hibana` command is all that is installed. `hibana --help`
// does not list it.
//
//     hibana node TICKET_FILE [--cache FOLDER]
//     hibana node --archive PATH

#include <string>
#include <vector>

namespace hibana {

/// With a ticket, fetches the executors' bundle from the driver that it names, and becomes that
/// executor. The driver may be any program, of any build. A cache keeps the last few bundles, and
/// several processes of one user may share it.
///
/// With an archive, which may be a URL, unpacks a driver's bundle and becomes that driver.
///
/// `arguments` are those after `node`. It returns only by throwing an `Error`.
[[noreturn]] void become_node(const std::vector<std::string>& arguments);

}  // namespace hibana
