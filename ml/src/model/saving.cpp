#include "hibana/ml/saving.hpp"

#include "als/folders.hpp"
#include "hibana/io/atomic_output.hpp"
#include "model/stored_model.hpp"

namespace hibana::ml {

void save_model(const Model& model, const std::string& folder, bool overwrite) {
  detail::check_folder(folder, overwrite);
  AtomicFolder output(folder, IfExists::replace);
  const auto write = [&](const std::string& name, std::string_view bytes) {
    OutputFile file(output.staging() + '/' + name, folder + '/' + name);
    file.write(bytes);
    file.close();
  };
  for (const auto& [name, file] : model.stored().files) write(name, file.whole());
  write(detail::file::manifest, model.stored().manifest);
  detail::check_folder(folder, overwrite);  // Something else may have used it meanwhile.
  output.commit();
}

bool is_model_file(const std::string& name) { return detail::is_model_file(name); }

std::uint64_t identity_of(const Model& model) { return model.stored().identity; }

}  // namespace hibana::ml
