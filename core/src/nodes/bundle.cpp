#include "cluster/bundle.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <array>
#include <filesystem>
#include <memory>
#include <set>

#include "cluster/shipping.hpp"
#include "cluster/ticket.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "nodes/run_script.hpp"
#include "storage/pieces.hpp"

namespace hibana::detail {
namespace {

namespace fs = std::filesystem;

/// As one word to a shell, whatever it holds.
std::string as_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) letter == '\'' ? word += R"('\'')" : word += letter;
  return word + '\'';
}

/// What `run_script` reads from the file `terms`.
struct RunTerms {
  std::string program;  ///< Its name in `bin` or its path on the node, if there is one.
  std::string python;   ///< The interpreter on this machine, if there is one.
  std::string folder;
  Words arguments;
};

void write_script(const std::string& bundle, const RunTerms& terms, const Settings& settings) {
  std::string text = fmt::format(
      "program={}\npython={}\nnamed_python={}\nfolder={}\nset --", as_word(terms.program),
      as_word(terms.python), as_word(settings.service("hibana.python", variable("PYSPARK_PYTHON"))),
      as_word(terms.folder));
  for (const std::string& argument : terms.arguments) text += ' ' + as_word(argument);
  file_system_for(bundle).make_folder(bundle);
  write_whole_file(bundle + "/terms", text + '\n');
  write_whole_file(bundle + "/run", run_script);
}

/// Returns the copy's name.
std::string add_program(const fs::path& bundle, const fs::path& program) {
  stage(program, bundle / "bin" / program.filename());
  return program.filename();
}

void add_libraries(const fs::path& bundle, const fs::path& program, const Words& late) {
  for (const auto& [name, file] : libraries_of(program, late)) {
    stage(file, bundle / "lib" / name, Staged::linked);
  }
}

}  // namespace

void Bundle::fill_for_executors(const Settings& settings) const {
  RunTerms terms;
  if (const Words chosen = chosen_executor_command(); chosen.empty()) {
    terms.program = add_program(folder_, this_program());
    add_libraries(folder_, this_program(), {});
  } else {
    terms = {.python = chosen.front(), .arguments = {chosen.begin() + 1, chosen.end()}};
  }
  write_script(folder_, terms, settings);
}

// With no driver yet to fetch them from, it takes the late libraries too.
void Bundle::fill_for_driver(const Words& words, const std::string& python,
                             const Settings& settings) const {
  const bool installed = words.front().starts_with(installed_prefix);
  write_script(folder_,
               {.program = installed ? words.front().substr(installed_prefix.size() - 1)
                                     : add_program(folder_, words.front()),
                .python = python,
                .folder = fs::current_path(),
                .arguments = {words.begin() + 1, words.end()}},
               settings);
  if (installed || !python.empty()) return;
  add_libraries(folder_, words.front(), late_libraries());
  if (fs::equivalent(words.front(), this_program())) write_whole_file(folder_ + "/is-hibana", "");
}

std::string Bundle::pack(bool node_has_hibana) const {
  const bool stands_in = node_has_hibana && is_file(folder_ + "/is-hibana");
  const std::string archive = folder_ + ".tar";
  Execution command{
      .words = {"tar", "--force-local", "--hard-dereference", "-cf", archive, "-C", folder_}};
  set_variable(command.environment, "TAR_OPTIONS", "");
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (!stands_in || (name != "bin" && name != "lib")) command.words.push_back(name);
  }
  const Captured done = capture(std::move(command));
  if (done.status != 0) throw JobError("cannot pack the program: " + done.errors);
  return archive;
}

std::string Bundle::digest() const {
  std::set<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder_)) {
    if (!entry.is_directory()) names.insert(entry.path().lexically_relative(folder_));
  }
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> sum(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!sum || EVP_DigestInit(sum.get(), EVP_sha256()) != 1) throw JobError("SHA-256 is missing");
  for (const std::string& name : names) {
    const auto file = file_system_for(folder_).open(folder_ + '/' + name);
    const std::string head = fmt::format("{} {} {}", name.size(), name, file->facts().size);
    EVP_DigestUpdate(sum.get(), head.c_str(), head.size() + 1);
    for_each_piece(*file, [&](std::span<char> piece) {
      EVP_DigestUpdate(sum.get(), piece.data(), piece.size());
    });
  }
  std::array<unsigned char, 32> bytes{};
  EVP_DigestFinal(sum.get(), bytes.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace hibana::detail
