// Writes the manual page and the completion scripts.
#include <fmt/ranges.h>

#include "support/build.hpp"
#include "support/cli/program.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace nqueens::support::cli {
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

std::string man_options(const Manual& command) {
  std::string text;
  for (const Manual::Option& option : command.options) {
    const std::string names = escaped(fmt::format("{}", fmt::join(option.names, ", ")), "-");
    text += fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}", names, names.empty() ? "" : " ",
                        option.placeholder, roff(option.help));
  }
  return text;
}

std::string man_page(const Manual& program) {
  std::string page =
      fmt::format(R"roff(.TH {0} 1 "" "{0} {1}"
.SH NAME
{0} \- {2}
.SH SYNOPSIS
.B {0}
.I command
.RI [ options ]
.SH DESCRIPTION
Standard output holds the result alone. Progress, timing and notes go to standard error.
Numbers are decimal. Rows and columns count from 0 at the top left.
A file named \- is standard input.
.SH OPTIONS
.TP
.BR \-h ", " \-\-help
Print help on the program, or on the command before it
.TP
.B \-\-version
Print the version
{3}.SH COMMANDS
)roff",
                  program.name, version(), escaped(program.summary, "-\\"), man_options(program));
  for (const Manual& command : program.commands)
    page += fmt::format(".SS {}\n{}{}.PP\n.nf\n{}.fi\n", command.name, roff(command.summary),
                        man_options(command), roff(command.footer));
  return page + R"roff(.SH EXIT STATUS
.TP
0
Done.
.TP
1
The answer is no, or a check failed.
.TP
2
Bad usage or input, too little memory, or a file that cannot be used.
.TP
3
Incomplete: stopped by SIGTERM, out of time, or units missing.
After Ctrl-C or SIGHUP it saves its work, and then dies of that signal.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns off the colour of the progress bar.
.SH SEE ALSO
The full manual is in
.IR share/doc/nqueens ,
under the folder of the installation.
)roff";
}

std::string bash_completion(const Manual& program) {
  std::string commands, option_cases, value_cases;
  for (const Manual& command : program.commands) {
    commands += command.name + ' ';
    option_cases += fmt::format("      {}) words='--help", command.name);
    for (const Manual::Option& option : command.options) {
      for (const std::string& name : option.names) {
        option_cases += ' ' + name;
        if (option.values.empty()) continue;
        value_cases += fmt::format("      '{} {}') words='{}' ;;\n", command.name, name,
                                   fmt::join(option.values, " "));
      }
    }
    option_cases += "' ;;\n";
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_{0}_complete() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if [ "$COMP_CWORD" -eq 1 ]; then
    words='{1}--help --version'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{2}    esac
  else
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{3}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _{0}_complete {0}
)sh",
                     program.name, commands, option_cases, value_cases);
}

// Escaped for _arguments, and then for double quotes.
std::string zsh_text(std::string_view text) { return escaped(escaped(text, "[]:\\"), "\"$`\\"); }

std::string zsh_value(const Manual::Option& option) {
  if (option.placeholder.empty()) return "";
  const std::string name = zsh_text(option.placeholder);
  if (option.placeholder == "FILE" || option.placeholder == "LEDGER")
    return fmt::format(":{}:_files", name);
  if (!option.values.empty()) return fmt::format(":{}:({})", name, fmt::join(option.values, " "));
  // An empty action would claim every word, and so keep the options from completing.
  return fmt::format(":{0}:_guard '^-*' '{0}'", name);
}

std::string zsh_completion(const Manual& program) {
  std::string commands, cases;
  for (const Manual& command : program.commands) {
    commands += fmt::format("    \"{}:{}\"\n", command.name, zsh_text(command.summary));
    cases += fmt::format("  {}) _arguments {{-h,--help}}'[Print help]'", command.name);
    for (const Manual::Option& option : command.options) {
      if (option.names.empty()) cases += fmt::format(" \\\n    \"*{}\"", zsh_value(option));
      for (const std::string& name : option.names)
        cases +=
            fmt::format(" \\\n    \"*{}[{}]{}\"", name, zsh_text(option.help), zsh_value(option));
    }
    cases += " ;;\n";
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

}  // namespace nqueens::support::cli
