#include "support/cli/manual.hpp"

#include <fmt/ranges.h>

#include "support/error.hpp"
#include "support/parse.hpp"
#include "support/version.hpp"

namespace support::cli {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

// Each line starts with a zero-width character, so that none is taken for a request.
std::string roff(std::string_view text) {
  std::string out;
  for (const std::string_view line : split(text, '\n')) out += "\\&" + escaped(line, "-\\") + '\n';
  return out;
}

std::string man_page(const Manual& program) {
  std::string page = fmt::format(
      ".TH {0} 1 \"\" \"{0} {1}\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n.B {0}\n"
      ".I command\n.RI [ options ]\n.SH COMMANDS\n",
      program.name, version(), escaped(program.summary, "-\\"));
  for (const Manual& command : program.commands) {
    page += fmt::format(".SS {}\n{}", command.name, roff(command.summary));
    for (const Manual::Option& option : command.options) {
      const std::string names = escaped(fmt::format("{}", fmt::join(option.names, ", ")), "-");
      page += fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}", names, names.empty() ? "" : " ",
                          option.placeholder, roff(option.help));
    }
    page += ".PP\n.nf\n" + roff(command.footer) + ".fi\n";
  }
  return page +
         ".SH EXIT STATUS\n.TP\n0\nDone.\n.TP\n1\nThe answer is no, or a check failed.\n"
         ".TP\n2\nBad usage or input, too little memory, or a file that cannot be used.\n"
         ".TP\n3\nIncomplete: interrupted, out of time, or units missing.\n";
}

std::string bash_completion(const Manual& program) {
  std::string commands, cases;
  for (const Manual& command : program.commands) {
    commands += command.name + ' ';
    std::vector<std::string> names;
    for (const Manual::Option& option : command.options)
      names.insert(names.end(), option.names.begin(), option.names.end());
    cases += fmt::format("      {}) words='{}' ;;\n", command.name, fmt::join(names, " "));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_{0}_complete() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if [ "$COMP_CWORD" -eq 1 ]; then
    words='{1}--help --version'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{2}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _{0}_complete {0}
)sh",
                     program.name, commands, cases);
}

std::string zsh_completion(const Manual& program) {
  const auto text = [](std::string_view help) { return escaped(escaped(help, "[]:\\"), "\"$`\\"); };
  std::string commands, cases;
  for (const Manual& command : program.commands) {
    commands += fmt::format("    \"{}:{}\"\n", command.name, text(command.summary));
    cases += fmt::format("  {}) _arguments", command.name);
    for (const Manual::Option& option : command.options) {
      const std::string value =
          option.placeholder.empty() ? "" : fmt::format(":{}:_files", text(option.placeholder));
      for (const std::string& name : option.names)
        cases += fmt::format(" \\\n    \"*{}[{}]{}\"", name, text(option.help), value);
    }
    cases += " \\\n    '*:argument:_files' ;;\n";
  }
  return fmt::format(R"sh(#compdef {}
if (( CURRENT == 2 )); then
  local -a choices=(
{}  )
  _describe command choices
  return
fi
shift words
(( CURRENT-- ))
case $words[1] in
{}esac
)sh",
                     program.name, commands, cases);
}

}  // namespace

std::string render(const Manual& program, std::string_view kind) {
  if (kind == "man") return man_page(program);
  if (kind == "bash") return bash_completion(program);
  if (kind == "zsh") return zsh_completion(program);
  refuse("--generate takes man, bash or zsh, not {}", quote(kind));
}

}  // namespace support::cli
