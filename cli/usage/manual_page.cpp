#include <algorithm>

#include "hibana/setting_keys.hpp"
#include "usage/usage.hpp"

namespace hibana::cli {
namespace {

/// Text that roff shows as it is, so that flags and quotes can be searched for and copied.
std::string literal(const std::string& text) {
  std::string roff = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    if (letter == '\\') {
      roff += "\\e";
    } else if (letter == '-') {
      roff += "\\-";
    } else if (letter == '\'') {
      roff += "\\(aq";
    } else if (letter == '`') {
      roff += "\\(ga";
    } else {
      roff += letter;
    }
  }
  return roff;
}

std::string bold(const std::string& text) { return "\\fB" + literal(text) + "\\fR"; }
std::string italic(const std::string& text) { return "\\fI" + literal(text) + "\\fR"; }

std::string entry(const std::string& term, const std::string& meaning) {
  return ".TP\n" + term + '\n' + literal(meaning) + '\n';
}

std::string spelling(const ArgumentUsage& argument) {
  const std::string& value = argument.value_name;
  if (argument.is_positional()) return italic(value.empty() ? argument.names.front() : value);
  std::string roff;
  for (const std::string& name : argument.names) roff += (roff.empty() ? "" : ", ") + bold(name);
  return value.empty() ? roff : roff + ' ' + italic(value);
}

std::string example(const Usage& usage) {
  return ".PP\nExample:\n.IP\n" + literal(usage.example) + '\n';
}

std::string synopsis(const Usage& command) {
  std::string roff = bold("hibana " + command.name);
  for (const ArgumentUsage& argument : command.arguments) {
    if (argument.required) roff += ' ' + spelling(argument);
  }
  return roff + " [" + italic("FLAGS") + "]\n";
}

/// The flags that commands share are only named here.
std::string section(const Usage& command) {
  std::string roff = ".SS " + command.name + '\n' + synopsis(command) + ".PP\n";
  roff += literal(command.summary) + '\n';
  std::string shared;
  for (const ArgumentUsage& argument : command.arguments) {
    if (argument.names.back() == "--help") continue;
    if (argument.group.empty()) {
      roff += entry(spelling(argument), argument.help);
    } else {
      shared += (shared.empty() ? ".PP\nAlso: " : ", ") + bold(argument.names.back());
    }
  }
  return roff + (shared.empty() ? "" : shared + '\n') + example(command);
}

/// A section for each heading of the help under which commands share flags.
std::string shared_flags(const Usage& program) {
  std::vector<const ArgumentUsage*> shared;
  for (const Usage& command : program.commands) {
    for (const ArgumentUsage& argument : command.arguments) {
      if (argument.group.empty()) continue;
      const auto same = std::ranges::find(shared, argument.names, &ArgumentUsage::names);
      if (same == shared.end()) {
        shared.push_back(&argument);
      } else if (argument.help.size() > (*same)->help.size()) {
        *same = &argument;
      }
    }
  }
  std::ranges::stable_sort(shared, {}, &ArgumentUsage::group);
  std::string roff = ".SH FLAGS\nThey follow the name of the command.\n";
  std::string group;
  for (const ArgumentUsage* argument : shared) {
    if (argument->group != group) roff += ".SS " + (group = argument->group) + '\n';
    roff += entry(spelling(*argument), argument->help);
  }
  return roff;
}

std::string settings() {
  std::string roff = ".SH SETTINGS\nThe keys of " + bold("--conf") + ", and what each takes.\n";
  for (const auto& [key, form] : hibana::detail::setting_keys()) roff += entry(bold(key), form);
  return roff;
}

}  // namespace

std::string manual_page(const Usage& program, const std::string& version) {
  std::string roff = ".TH HIBANA 1 \"\" \"hibana " + version + "\"\n.nh\n.ad l\n";
  roff += ".SH NAME\nhibana \\- " + literal(program.summary) + '\n';
  roff += ".SH SYNOPSIS\n" + bold("hibana") + ' ' + italic("COMMAND") + " [" + italic("ARGUMENTS") +
          "] [" + italic("FLAGS") + "]\n";
  roff +=
      ".SH DESCRIPTION\nThe result of a command is one table on standard output. Notices and "
      "errors go to standard error.\n";
  for (const ArgumentUsage& flag : program.arguments) roff += entry(spelling(flag), flag.help);
  roff += example(program) + ".SH COMMANDS\n";
  for (const Usage& command : program.commands) roff += section(command);
  roff += shared_flags(program) + settings() + ".SH EXIT STATUS\n";
  roff += entry("0", "Done") + entry("1", "The job failed") + entry("2", "Bad input or usage") +
          entry("3", "A requested check failed");
  return roff + ".SH SEE ALSO\nThe guides and references, installed in " +
         italic("share/doc/hibana") + ".\n";
}

}  // namespace hibana::cli
