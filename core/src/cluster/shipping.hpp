#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "cluster/process.hpp"

namespace hibana::detail {

/// Copies a program into a folder that all nodes share, with the libraries that it is linked to,
/// but for the C library. Returns the words that run it on any node, through `interpreter` if one
/// is given. They run the original where the node has that unchanged, so that it finds what lies
/// beside it, and else the copy.
Words ship(const std::string& program, const std::string& folder,
           const std::string& interpreter = {});

/// The path of the running program.
std::string this_program();

/// The names of the libraries that Hibana loads only once it needs them.
const Words& late_libraries();

/// The files of the libraries that a program needs, but for the C library, by their names. With
/// them come those of `late` that it would find, and what these need.
std::map<std::string, std::string> libraries_of(const std::string& program, const Words& late = {});

enum class Staged : std::uint8_t {
  copied,
  linked,  ///< Where that can be done. For files that are never changed in place.
};

/// Copies a file or a folder, and follows links. The copy of a read-only folder can be removed.
/// Throws `InputError` if it cannot.
void stage(const std::string& from, const std::string& to, Staged how = Staged::copied);

}  // namespace hibana::detail
