// Each shell's side of completion. They know no flags, and ask `hibana complete` at each Tab, whose
// answer is described at `completions`.
#pragma once

#include <string_view>

namespace hibana::cli {

// Bash's own words also end at `=` and `:`, and it replaces only the last such piece, `$2`.
inline constexpr std::string_view bash_script = R"sh(_hibana() {
  local line=${COMP_LINE:0:COMP_POINT} words answer IFS=$' \t\n'
  read -a words <<<"$line"
  [[ $line != *[[:space:]] ]] || words+=("")
  mapfile -t answer < <("${1/#\~/$HOME}" complete "${words[@]:1}" 2>/dev/null)
  COMPREPLY=("${answer[@]:1}")
  COMPREPLY=("${COMPREPLY[@]%%$'\t'*}")
  COMPREPLY=("${COMPREPLY[@]#"${words[-1]%"$2"}"}")
  case ${answer[0]-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    starts) compopt -o nospace ;;
  esac
}
complete -F _hibana hibana
)sh";

inline constexpr std::string_view zsh_script = R"sh(#compdef hibana
_hibana() {
  local -a answer offers
  answer=("${(@f)$(${~words[1]} complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
  offers=("${(@)answer[2,-1]/$'\t'/:}")
  case $answer[1] in
    files) compset -P '--*='; _files ;;
    folders) compset -P '--*='; _files -/ ;;
    starts) _describe hibana offers -S '' ;;
    *) _describe hibana offers ;;
  esac
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _hibana "$@"; else compdef _hibana hibana; fi
)sh";

inline constexpr std::string_view fish_script = R"sh(function __hibana
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l answer ($words[1] complete $words[2..] "$typed" 2>/dev/null)
    if test "$argv" = paths
        contains -- "$answer[1]" files folders
    else
        string join \n -- $answer[2..]
    end
end
complete -c hibana -f -a '(__hibana)'
complete -c hibana -F -n '__hibana paths'
)sh";

}  // namespace hibana::cli
