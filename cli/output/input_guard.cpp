#include "input_guard.hpp"

#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/io/text_source.hpp"

namespace hibana::cli {

void refuse_to_replace(const std::string& input, const std::string& output,
                       const std::string& flag) {
  if (!is_file(output)) return;
  TextSource source;
  try {
    source = plan_input(input);
  } catch (const InputError&) {
    return;  // The command will say what is wrong with its input, and write nothing.
  }
  for (const TextFile& file : source.files) {
    if (is_same_place(file.path, output)) {
      throw InputError(flag + ": " + output + " would replace the input " + file.name +
                       "; choose another path");
    }
  }
}

}  // namespace hibana::cli
