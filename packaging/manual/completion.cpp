#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "packaging/manual/pages.hpp"

#include "core/text.hpp"

namespace mdperf::manual {
namespace {

using Words = std::vector<std::string>;

/// What may stand in an argument's place.
struct Offer {
  Words words;
  bool has_files = false;
};

Offer offer_for(const Argument& argument, std::span<const std::string> machines) {
  if (argument.value == "M") return {{machines.begin(), machines.end()}, true};
  const bool is_path = argument.value == "FILE" || argument.value == "DIR" ||
                       argument.value == "PATH" || argument.value == "TEXT";
  return {argument.choices, argument.choices.empty() && (is_path || argument.flags.empty())};
}

/// For the words that no option claims.
Offer positional_offer(const Usage& usage, std::span<const std::string> machines) {
  Offer offer;
  for (const Usage& command : usage.commands) offer.words.push_back(command.last_word());
  const auto first = std::ranges::find(usage.arguments, Words(), &Argument::flags);
  return first != usage.arguments.end() ? offer_for(*first, machines) : offer;
}

std::string spaced(const Words& words) { return fmt::to_string(fmt::join(words, " ")); }

/// All three shells read this as one word, whatever is in it but a backslash.
/// Alternatives of a `case` that match every command under `program`.
std::string command_patterns(const Usage& program) {
  Words names;
  for (const Usage* usage : flattened(program)) names.push_back(single_quoted(usage->name));
  return fmt::to_string(fmt::join(names, "|"));
}

/// The `case` that bash and zsh share. From `command` and `previous`, it sets `offered` and
/// `files`, and `flags` where an option may come next.
std::string offer_cases(const Usage& program, std::span<const std::string> machines) {
  std::string text = "  case $command/$previous in\n";
  const auto add = [&](const Words& patterns, const Offer& offer, const Words& flags) {
    text += fmt::format("    {}) offered='{}' files={} flags='{}' ;;\n", fmt::join(patterns, "|"),
                        spaced(offer.words), offer.has_files ? 1 : 0, spaced(flags));
  };
  for (const Usage* usage : flattened(program)) {
    Words flags;
    for (const Argument& argument : usage->arguments) {
      Words patterns;
      for (const std::string& flag : argument.flags) {
        flags.push_back(flag);
        patterns.push_back(single_quoted(usage->name + "/" + flag));
      }
      if (patterns.empty() || argument.value.empty()) continue;
      add(patterns, offer_for(argument, machines), {});
    }
    add({single_quoted(usage->name + "/") + "*"}, positional_offer(*usage, machines), flags);
  }
  return text + "  esac\n";
}

std::string fish_offer(const Offer& offer) {
  return (offer.has_files ? " -F" : " -f") +
         (offer.words.empty() ? "" : " -a " + single_quoted(spaced(offer.words)));
}

}  // namespace

std::vector<const Usage*> flattened(const Usage& usage) {
  std::vector<const Usage*> all{&usage};
  for (const Usage& command : usage.commands) {
    const std::vector<const Usage*> below = flattened(command);
    all.insert(all.end(), below.begin(), below.end());
  }
  return all;
}

std::string bash_completion(const Usage& program, std::span<const std::string> machines) {
  return fmt::format(R"(# shellcheck shell=bash
_{0}() {{
  local command={0} current=$2 previous=$3 word offered files flags
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case "$command $word" in
      {1}) command+=" $word" ;;
      *' --') command='' files=1 ;;
    esac
  done
{2}  [[ $current != -* ]] || offered=$flags files=0
  mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$current")
  ((!files)) || compopt -o default 2>/dev/null || true
}}
complete -F _{0} {0}
)",
                     program.name, command_patterns(program), offer_cases(program, machines));
}

std::string zsh_completion(const Usage& program, std::span<const std::string> machines) {
  return fmt::format(R"(#compdef {0}
() {{
  local command={0} previous=$words[CURRENT-1] word offered files flags
  for word in $words[2,CURRENT-1]; do
    case "$command $word" in
      {1}) command+=" $word" ;;
      *' --') command='' files=1 ;;
    esac
  done
{2}  [[ $PREFIX != -* ]] || offered=$flags files=0
  compadd -- $=offered && return
  ((files)) && _files
}}
)",
                     program.name, command_patterns(program), offer_cases(program, machines));
}

std::string fish_completion(const Usage& program, std::span<const std::string> machines) {
  Words names;
  for (const Usage* usage : flattened(program)) names.push_back(single_quoted(usage->name));
  std::string text = fmt::format(R"(function __{0}_is_at
    set -l command {0}
    for word in (commandline -opc)[2..]
        test "$word" = --; and return 1
        contains -- "$command $word" {1}; and set command "$command $word"
    end
    test "$command" = "$argv"
end
)",
                                 program.name, spaced(names));
  for (const Usage* usage : flattened(program)) {
    const std::string start =
        fmt::format("complete -c {0} -n '__{0}_is_at {1}'", program.name, usage->name);
    for (const Usage& command : usage->commands) {
      text += fmt::format("{} -f -a {} -d {}\n", start, command.last_word(),
                          single_quoted(command.help));
    }
    if (usage->commands.empty())
      text += start + fish_offer(positional_offer(*usage, machines)) + "\n";
    for (const Argument& argument : usage->arguments) {
      if (argument.flags.empty()) continue;
      text += start;
      for (const std::string& flag : argument.flags) {
        text += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
      }
      if (!argument.value.empty()) text += " -r" + fish_offer(offer_for(argument, machines));
      text += " -d " + single_quoted(argument.help) + "\n";
    }
  }
  return text;
}

}  // namespace mdperf::manual
