#pragma once

#include <string>

#include "cluster/process.hpp"

namespace hibana::detail {

/// Copies a program into a folder that all nodes share, with the libraries that it is linked to,
/// but for the C library. Returns the words that run it on any node, through `interpreter` if one
/// is given. They run the original where the node has that unchanged, so that it finds what lies
/// beside it, and else the copy.
Words ship(const std::string& program, const std::string& folder,
           const std::string& interpreter = {});

/// Copies a file or a folder, and follows links. Throws `InputError` if it cannot.
void stage(const std::string& from, const std::string& to);

}  // namespace hibana::detail
