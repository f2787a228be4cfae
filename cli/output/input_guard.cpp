#include "input_guard.hpp"

#include <filesystem>

#include "hibana/errors.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana::cli {

void refuse_to_replace(const std::string& input, const std::string& output,
                       const std::string& flag) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(output, ignored)) return;
  TextSource source;
  try {
    source = plan_input(input);
  } catch (const InputError&) {
    return;  // The command will say what is wrong with its input, and write nothing.
  }
  for (const TextFile& file : source.files) {
    if (std::filesystem::equivalent(file.path, output, ignored)) {
      throw InputError(flag + ": " + output + " would replace the input " + file.name +
                       "; choose another path");
    }
  }
}

}  // namespace hibana::cli
