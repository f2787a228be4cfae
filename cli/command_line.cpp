// The only file that includes CLI11, which is slow to compile.
#include "command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <memory>

#include "format_flag.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"
#include "invocation.hpp"
#include "master_help.hpp"
#include "output/input_guard.hpp"
#include "program.hpp"
#include "usage/usage.hpp"

namespace hibana::cli {
namespace {

Argument setting_flag(const char* name, const char* setting, SharedFlags& flags, const char* help) {
  return {.name = name, .help = help, .store = [setting, &flags](const std::string& /*none*/) {
            flags.settings.emplace_back(setting);
          }};
}

std::vector<Argument> shared_arguments(SharedFlags& flags) {
  return {
      option("--master", "URL", flags.master, master_help),
      option("--partitions", "N", flags.partitions, "How many parts to cut the work into"),
      option("--conf", "KEY=VALUE", flags.settings, "Change a setting; may be repeated"),
      format_flag(flags.format),
      option("--output", "PATH", flags.output,
             "Write the result to this .csv, .json, .xlsx or .parquet file"),
      option("--report", "PATH", flags.report,
             "Also write an .html page of the run and its result"),
      flag("--timings", flags.timings, "End standard error with the seconds of each phase"),
      setting_flag("--ui", "hibana.ui.enabled=true", flags, "Serve a live page of the run"),
      setting_flag("--ui-wait", "hibana.ui.wait=true", flags,
                   "The same, and keep it up after the run, until Ctrl-C"),
  };
}

CLI::Option* declare(CLI::App& app, const Argument& argument) {
  if (argument.name.starts_with('-') && argument.value_name.empty()) {
    return app.add_flag_callback(
        argument.name, [store = argument.store] { store(""); }, argument.help);
  }
  const CLI::callback_t store_all = [store = argument.store](const CLI::results_t& values) {
    for (const std::string& value : values) store(value);
    return true;
  };
  return app.add_option(argument.name, store_all, argument.help)
      ->type_name(argument.value_name)
      ->required(argument.required)
      ->multi_option_policy(argument.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                                : CLI::MultiOptionPolicy::Throw);
}

/// The format that the extension of --output asks for.
Format format_named_by(const std::string& path, bool plain_allowed) {
  const std::string name = CLI::detail::to_lower(path);
  if (name.ends_with(".csv")) return Format::csv;
  if (name.ends_with(".json")) return Format::json;
  if (name.ends_with(".xlsx")) return Format::xlsx;
  if (name.ends_with(".parquet")) return Format::parquet;
  if (plain_allowed && (name.ends_with(".txt") || name.ends_with(".wel"))) return Format::plain;
  throw InputError("--output: cannot tell a format from \"" + path + "\"; end it in " +
                   (plain_allowed ? ".csv, .json, .xlsx, .parquet, .txt or .wel"
                                  : ".csv, .json, .xlsx or .parquet"));
}

void protect_inputs(const CLI::App& command, const std::string& flag, const std::string& output) {
  for (const char* name : {"FILE", "GRAPH", "OLD", "NEW", "DEMANDS", "RATINGS", "PAIRS", "TEST"}) {
    if (const CLI::Option* input = command.get_option_no_throw(name)) {
      for (const std::string& path : input->results()) refuse_to_replace(path, output, flag);
    }
  }
  for (const CLI::Option* input : command.get_options()) {
    if (input->get_type_name() != "FILE") continue;
    for (const std::string& path : input->results()) {
      refuse_to_replace(path, output, flag);
      // The files of `split` do not exist yet.
      if (is_same_place(path, output)) {
        throw InputError(flag + ": " + output + " is also the file of " + input->get_name() +
                         "; choose another path");
      }
    }
  }
  for (const char* name : {"MODEL", "--model"}) {
    if (const CLI::Option* model = command.get_option_no_throw(name)) {
      for (const std::string& path : model->results()) {
        refuse_to_replace(path + "/model.json", output, flag);
      }
    }
  }
}

/// Their paths may have had a table's name in front, as in `demands=bad.csv`.
void protect_rejects(const TableChoices& tables, const std::string& flag,
                     const std::string& output) {
  for (const auto& [table, options] : tables.by_table) {
    if (options.rejects.empty() || !is_same_place(options.rejects, output)) continue;
    throw InputError(flag + ": " + output + " is also the file of --skip-bad-rows; " +
                     "choose another path");
  }
}

void check_report(const CLI::App& command, const SharedFlags& flags) {
  const std::string& report = *flags.report;
  const std::string name = CLI::detail::to_lower(report);
  if (!name.ends_with(".html") && !name.ends_with(".htm")) {
    throw InputError("--report: \"" + report + "\" is to be a web page; end it in .html");
  }
  protect_inputs(command, "--report", report);
  protect_rejects(flags.tables, "--report", report);
  for (const CLI::Option* other : command.get_options()) {
    // A folder that is written, such as a model's, is replaced with all that it holds.
    const bool is_folder = other->get_type_name() == "DIR";
    if (!is_folder && other->get_name() != "--output") continue;
    for (const std::string& path : other->results()) {
      if (is_same_place(path, report) || is_same_place(path, parent_of(absolute_path(report)))) {
        throw InputError("--report: " + report + " clashes with " + other->get_name() + " " + path +
                         "; choose another path");
      }
    }
  }
}

CLI::App& declare(CLI::App& app, const Description& description) {
  CLI::App& sub = *app.add_subcommand(description.name, description.summary);
  sub.group("Commands")->footer("Example:\n  " + description.example);
  for (const Argument& argument : description.arguments) declare(sub, argument);
  return sub;
}

void declare(CLI::App& app, Program& program, Request& request) {
  CLI::App& sub = declare(app, program.describe());
  sub.prefix_command(program.rest() != nullptr);
  // CLI11 gives the words after a `--` to the parent.
  if (app.get_subcommands({}).size() == 1) app.prefix_command(program.rest() != nullptr);
  sub.callback([&] {
    request.program = &program;
    if (auto* rest = program.rest()) *rest = app.remaining(true);
  });
}

void declare(CLI::App& app, Command& command, Request& request) {
  Description description = command.describe();
  const auto tables = std::make_shared<TableFlags>(description.arguments);
  CLI::App& sub = declare(app, description);
  for (const Argument& argument : tables->arguments())
    declare(sub, argument)->group("Reading tables");
  for (const Argument& argument : shared_arguments(request.flags)) {
    // A command whose result is a folder has an --output of its own.
    if (sub.get_option_no_throw(argument.name) != nullptr) continue;
    declare(sub, argument)->group("Every command");
  }
  sub.callback([&command, &request, &sub, tables, plain = description.plain_output] {
    request.command = &command;
    const Settings settings = settings_of(request.flags);
    if (settings.name.empty()) {
      request.flags.settings.push_back("hibana.app.name=hibana " + sub.get_name());
    }
    request.storage = use_storage_settings(settings.services);
    request.flags.tables = tables->settle();
    if (request.flags.report) check_report(sub, request.flags);
    if (!request.flags.output) return;
    request.flags.format = format_named_by(*request.flags.output, plain);
    protect_inputs(sub, "--output", *request.flags.output);
    protect_rejects(request.flags.tables, "--output", *request.flags.output);
  });
}

/// Says what is wrong with a line that names no command.
std::string missing_command(const CLI::App& app, int argc, char** argv) {
  std::string message = argc > 1 ? '"' + std::string(argv[1]) + "\" is not a command; " : "";
  message += "start with one of:";
  for (const CLI::App* sub : app.get_subcommands({})) message += " " + sub->get_name();
  return message;
}

void introduce(CLI::App& app) {
  app.name("hibana");
  app.description("Shortest paths and recommenders, on threads or on executor processes.");
  app.set_version_flag("--version", "hibana " HIBANA_VERSION);
  app.footer("Example:\n  hibana route datasets/samples/backbone.csv Alder Yew --undirected");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(1);
}

Usage read_back(const CLI::App& app) {
  const std::string footer = app.get_footer();
  Usage usage{app.get_name(), app.get_description(), footer.substr(footer.find("hibana"))};
  for (const CLI::Option* one : app.get_options()) {
    usage.arguments.push_back({.names = CLI::detail::split(one->get_name(true, true), ','),
                               .value_name = one->get_type_name(),
                               .help = one->get_description(),
                               .group = one->get_group() == "Options" ? "" : one->get_group(),
                               .required = one->get_required()});
  }
  for (const CLI::App* sub : app.get_subcommands({})) usage.commands.push_back(read_back(*sub));
  return usage;
}

}  // namespace

Usage usage_of(const Commands& commands, const Programs& programs) {
  CLI::App app;
  introduce(app);
  Request request;
  for (const auto& command : commands) declare(app, *command, request);
  for (const auto& program : programs) declare(app, *program, request);
  return read_back(app);
}

std::optional<Request> parse_command_line(int argc, char** argv, const Commands& commands,
                                          const Programs& programs) {
  CLI::App app;
  introduce(app);
  Request request;
  // Declaring every command's flags would be nearly half of a small run.
  const auto declare_named = [&](const auto& all) {
    const auto named = std::ranges::find_if(
        all, [&](const auto& one) { return argc > 1 && one->describe().name == argv[1]; });
    if (named != all.end()) declare(app, **named, request);
    return named != all.end();
  };
  if (!declare_named(commands) && !declare_named(programs)) {
    for (const auto& command : commands) declare(app, *command, request);
    for (const auto& program : programs) declare(app, *program, request);
  }
  try {
    app.parse(argc, argv);
    request.flags.words.assign(argv + 1, argv + argc);
    return request;
  } catch (const CLI::CallForHelp&) {
    const std::string help = app.help();
    std::puts(help.substr(0, help.find_last_not_of('\n') + 1).c_str());
  } catch (const CLI::CallForVersion& version) {
    std::puts(version.what());
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty()) throw InputError(missing_command(app, argc, argv));
    throw InputError(std::string(error.what()) + "; see hibana " +
                     app.get_subcommands().front()->get_name() + " --help");
  }
  return std::nullopt;
}

}  // namespace hibana::cli
