#pragma once

#include "hibana/serving.hpp"

namespace hibana {

/// Off, a page gives up its port and its address file, so that another context can have them. On
/// again, it has the same token, and throws `JobError` if it cannot listen. One thread at a time.
void switch_page(ServedPage& page, bool on);

}  // namespace hibana
