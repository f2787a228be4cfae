#pragma once

namespace hibana {

/// Removes what each `AtomicFile` and `AtomicFolder` of this process has staged, and stalls any
/// that would go on. For a program that is about to die of a signal; not for the handler itself.
void abandon_staged_outputs();

}  // namespace hibana
