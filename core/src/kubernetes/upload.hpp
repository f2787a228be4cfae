#pragma once

// How a driver's bundle that is too large for a Secret reaches its pod. It holds secrets, and
// others may be able to read or write the store. So it lies there encrypted, and a note in the
// pod's Secret says where it is, how to reach the store, and what opens it.

#include <string>

#include "hibana/settings.hpp"

namespace hibana::detail::kubernetes {

/// Writes the file to `url`, and returns the note.
std::string upload(const std::string& file, const std::string& url, const Settings& settings);
/// In the pod: moves it from the store to a new temporary file, and returns that.
std::string take_upload(const std::string& note);
/// Removes it if it is still there, and never throws for the store's sake.
void remove_upload(const std::string& note);

}  // namespace hibana::detail::kubernetes
