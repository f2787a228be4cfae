#pragma once

#include <string>

namespace hibana::cli {

/// Throws `InputError` if `output` is, under any name, one of the files that `input` stands for.
void refuse_to_replace(const std::string& input, const std::string& output,
                       const std::string& flag = "--output");

}  // namespace hibana::cli
