// `applications`, `logs` and `kill`.

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "commands/terminal_watcher.hpp"
#include "format_flag.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/serving.hpp"
#include "hibana/standalone.hpp"
#include "output/printed_table.hpp"
#include "program.hpp"

namespace hibana::cli {
namespace {

/// Only a terminal gets the address, with its token. Elsewhere it is the file that holds that.
std::string page_of(const ApplicationStatus& application, bool terminal) try {
  std::string file = page_file_of(application.id);
  if (file.empty() || !terminal) return file;
  const std::string line = read_whole_file(file);
  return line.substr(0, line.find('\n'));
} catch (const InputError&) {  // It has just ended.
  return {};
}

class Applications : public Program {
 public:
  Description describe() override {
    return {.name = "applications",
            .summary = "List the applications that you have submitted",
            .example = "hibana applications --master slurm",
            .arguments = {option("--master", "URL", master_,
                                 "Only those on this master; for hibana://, everyone's"),
                          format_flag(format_)}};
  }

  int run() override {
    print_table(format_,
                {"id", "name", "master", "deploy_mode", "job", "submitted", "state",
                 counts("exit_status"), "page"},
                [this](RowWriter& rows, bool terminal) { write_rows(rows, terminal); });
    return 0;
  }

 private:
  void write_rows(RowWriter& rows, bool terminal) const {
    const bool whole_cluster = master_ && master_->starts_with(standalone_scheme);
    for (const ApplicationStatus& one :
         whole_cluster ? list_standalone_applications(*master_) : list_applications()) {
      if (master_ && master_ != one.master) continue;
      one.id.empty() ? rows.empty() : rows.text(one.id);
      rows.text(one.name).text(one.master).text(one.deploy_mode);
      one.job.empty() ? rows.empty() : rows.text(one.job);
      rows.text(one.submitted).text(name_of(one.state));
      one.exit_status ? rows.integer(*one.exit_status) : rows.empty();
      const std::string page = whole_cluster ? "" : page_of(one, terminal);
      page.empty() ? rows.empty() : rows.text(page);
    }
  }

  std::optional<std::string> master_;
  std::optional<Format> format_;
};

class Logs : public Program {
 public:
  Description describe() override {
    return {.name = "logs",
            .summary = "Show an application's standard output and standard error",
            .example = "hibana logs app-7 --follow",
            .arguments = {positional("ID", id_, "As `hibana applications` lists it"),
                          flag("-f,--follow", follow_, "Go on until the application ends")}};
  }

  int run() override {
    TerminalWatcher watcher;
    show_logs(id_, follow_, watcher);
    return 0;
  }

 private:
  std::string id_;
  bool follow_ = false;
};

class Kill : public Program {
 public:
  Description describe() override {
    return {.name = "kill",
            .summary = "End an application, or take it out of its queue",
            .example = "hibana kill app-7",
            .arguments = {positional("ID", id_, "As `hibana applications` lists it")}};
  }

  int run() override {
    const ApplicationState state = kill_application(id_).state;
    if (state != ApplicationState::killed) {
      tell("note", fmt::format("{} was not killed; its state is {}", id_, name_of(state)));
    }
    return 0;
  }

 private:
  std::string id_;
};

}  // namespace

std::unique_ptr<Program> applications_program() { return std::make_unique<Applications>(); }
std::unique_ptr<Program> logs_program() { return std::make_unique<Logs>(); }
std::unique_ptr<Program> kill_program() { return std::make_unique<Kill>(); }

}  // namespace hibana::cli
