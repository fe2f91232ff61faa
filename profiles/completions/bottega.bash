# shellcheck shell=bash
# bottega itself says what can come next, so this stays right as it changes.
_bottega() {
  local word words=() lines
  # bash splits --flag=value into three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do [[ $word == = ]] || words+=("$word"); done
  [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || words+=("")
  mapfile -t lines < <("${1/#\~/$HOME}" --complete "${words[@]}" 2>/dev/null)
  if [[ ${lines[0]:-} == :files ]]; then
    compopt -o default
    return
  fi
  COMPREPLY=("${lines[@]%%$'\t'*}")
  # Several that only hold what was typed are listed, and must not replace it.
  if ((${#COMPREPLY[@]} > 1)) && [[ ${COMPREPLY[0]} != "${words[-1]}"* ]]; then COMPREPLY+=(" "); fi
}
complete -F _bottega bottega
