# shellcheck shell=sh
# For a script that is on PATH under the name of a program. It sets $program to the real one.

# A version manager's shim may look on PATH again, and so come back here within the same process.
is_shim_that_came_back() {
  case ${BOTTEGA_TRIED-} in
    "$$:"*":$1:"*) [ "$(head -c 2 "$1")" = '#!' ] ;;
    *) return 1 ;;
  esac
}

# It searches after this script's own folder, so that two wrappers of one program both apply.
find_program() {
  folders=:$PATH:
  folders=${folders#*":${0%/*}:"}
  while [ -n "$folders" ]; do
    program=${folders%%:*}/${0##*/}
    folders=${folders#*:}
    if [ "$program" != "$0" ] && [ -f "$program" ] && [ -x "$program" ] && ! is_shim_that_came_back "$program"; then
      return
    fi
  done
  echo "${0##*/}: command not found" >&2
  exit 127
}

find_program
case ${BOTTEGA_TRIED-} in
  "$$:"*) export BOTTEGA_TRIED="$BOTTEGA_TRIED:$program:" ;;
  *) export BOTTEGA_TRIED="$$::$program:" ;;
esac
