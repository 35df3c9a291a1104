#include "cli/completion.h"

#include <format>

#include "base/text.h"

namespace frazil::cli {
namespace {

bool takes_folder(const Completable& argument) { return argument.value == "DIR"; }

bool takes_file(const Completable& argument) {
  return argument.value == "FILE" || argument.value == "SCHEMA" || argument.value == "JARS";
}

// All three shells read this form.
std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

std::string bash_action(const Completable& argument) {
  if (takes_folder(argument)) return "compopt -o dirnames";
  if (takes_file(argument)) return "compopt -o default";
  return "offers=" + shell_word(join(argument.choices, " "));
}

// The branches of the `case` below. `plain` is what to do for a word that is no option.
std::string bash_branches(const std::string& verb, const std::vector<Completable>& arguments, std::string plain) {
  std::string branches;
  std::vector<std::string> names;
  for (const Completable& argument : arguments) {
    if (argument.names.empty()) plain = bash_action(argument);
    for (const std::string& name : argument.names) {
      names.push_back(name);
      if (!argument.value.empty()) branches += std::format("    {}:{}) {} ;;\n", verb, name, bash_action(argument));
    }
  }
  const std::string options = "offers=" + shell_word(join(names, " "));
  if (plain.empty()) return branches + std::format("    {}:*) {} ;;\n", verb, options);
  return branches + std::format("    {}:*) if [[ $word == -* ]]; then {}; else {}; fi ;;\n", verb, options, plain);
}

std::string bash_script(const std::vector<Completable>& options, const std::vector<CompletableVerb>& verbs) {
  std::vector<std::string> names;
  std::string branches;
  for (const CompletableVerb& verb : verbs) {
    names.push_back(verb.name);
    branches += bash_branches(verb.name, verb.arguments, "");
  }
  branches += bash_branches("", options, "offers=" + shell_word(join(names, " ")));
  return std::format(R"sh(_frazil() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} verb= offers= each
  [[ $word == = ]] && word=
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD-2]}}
  for each in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $each in {}) verb=$each; break ;; esac
  done
  case $verb:$previous in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}}
complete -F _frazil frazil
)sh",
                     join(names, "|"), branches);
}

std::string zsh_explanation(std::string_view description) {
  std::string escaped;
  for (const char c : description) escaped += c == '[' || c == ']' ? std::string{'\\', c} : std::string(1, c);
  return "[" + escaped + "]";
}

std::string zsh_value(const Completable& argument) {
  if (argument.value.empty()) return "";
  const std::string label = ":" + argument.value + ":";
  if (takes_folder(argument)) return label + "_files -/";
  if (takes_file(argument)) return label + "_files";
  if (!argument.choices.empty()) return label + "(" + join(argument.choices, " ") + ")";
  return label + "_guard '^-*' " + argument.value;  // any word but an option
}

// What `_arguments` takes, each on a line that continues the one before.
std::string zsh_specifications(const std::vector<Completable>& arguments) {
  std::string lines;
  const auto add = [&lines](const std::string& specification) { lines += " \\\n      " + shell_word(specification); };
  for (const Completable& argument : arguments) {
    if (argument.names.empty()) add((takes_file(argument) ? "*" : "") + zsh_value(argument));
    for (const std::string& name : argument.names) {
      const char* joint = !argument.value.empty() && name.starts_with("--") ? "=" : "";
      add("*" + name + joint + zsh_explanation(argument.description) + zsh_value(argument));
    }
  }
  return lines;
}

std::string zsh_script(const std::vector<Completable>& options, const std::vector<CompletableVerb>& verbs) {
  std::string names;
  std::string branches;
  for (const CompletableVerb& verb : verbs) {
    names += " \\\n      " + shell_word(verb.name + zsh_explanation(verb.description));
    branches += std::format("    rest:{}) _arguments{} ;;\n", verb.name, zsh_specifications(verb.arguments));
  }
  return std::format(R"sh(#compdef frazil
_frazil() {{
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  _arguments -C ': :->verb' '*:: :->rest'{} && return
  case $state:$words[1] in
    verb:*) _values command{} ;;
{}  esac
}}
if [[ $funcstack[1] == _frazil ]]; then _frazil "$@"; else compdef _frazil frazil; fi
)sh",
                     zsh_specifications(options), names, branches);
}

std::string fish_line(const std::string& condition, const Completable& argument) {
  std::string line = "complete -c frazil -n " + shell_word(condition);
  for (const std::string& name : argument.names) {
    line += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
  }
  if (!argument.names.empty() && !argument.value.empty()) line += " -r";
  line += takes_file(argument) ? " -F" : " -f";
  if (takes_folder(argument)) line += " -a '(__fish_complete_directories)'";
  if (!argument.choices.empty()) line += " -a " + shell_word(join(argument.choices, " "));
  return line + " -d " + shell_word(argument.description) + "\n";
}

std::string fish_script(const std::vector<Completable>& options, const std::vector<CompletableVerb>& verbs) {
  std::string no_verb = "not __fish_seen_subcommand_from";
  for (const CompletableVerb& verb : verbs) no_verb += " " + verb.name;
  std::string script = "complete -c frazil -f\n";
  for (const Completable& option : options) script += fish_line(no_verb, option);
  for (const CompletableVerb& verb : verbs) {
    script += fish_line(no_verb, {.description = verb.description, .choices = {verb.name}});
    for (const Completable& argument : verb.arguments) {
      script += fish_line("__fish_seen_subcommand_from " + verb.name, argument);
    }
  }
  return script;
}

}  // namespace

std::string completion_script(std::string_view shell, const std::vector<Completable>& options,
                              const std::vector<CompletableVerb>& verbs) {
  if (shell == "bash") return bash_script(options, verbs);
  return shell == "zsh" ? zsh_script(options, verbs) : fish_script(options, verbs);
}

}  // namespace frazil::cli
