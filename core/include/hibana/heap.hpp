#pragma once

namespace hibana {

/// Gives the heap's free pages back to the system. Safe from any thread.
void trim_heap();

}  // namespace hibana
