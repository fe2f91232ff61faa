#compdef bottega
# bottega itself says what can come next, so this stays right as it changes.
_bottega() {
  local -a lines
  lines=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ $lines[1] == :files ]]; then
    _files
    return
  fi
  lines=("${(@)lines/$'\t'/:}")
  _describe bottega lines -M 'l:|=* r:|=*'
}

if [[ $funcstack[1] == _bottega ]]; then
  _bottega "$@"
else
  compdef _bottega bottega
fi
