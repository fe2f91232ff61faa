#!/bin/sh
# Stands in for your agent, so that the plugin can run a task before you change it. It has no model:
# whatever the request, it writes hello.txt. It does only what its flags allow.
set -eu
[ "$1" != --version ] || { echo "sample-agent 1.0.0"; exit; }
model=$2 flags=" $* "
cat >/dev/null # The prompt.

answer() { printf '{"type": "answer", "model": "%s", "cost": 0, "text": "%s"}\n' "$model" "$1"; }
need() { case $flags in *" $1 "*) ;; *) echo "this run lacks $1" >&2 && exit 1 ;; esac; }
signal() { need --allow-command && need --writable && "$BOTTEGA_BIN" signal "$BOTTEGA_RUN_DIR" "$@" >&2; }

case $BOTTEGA_ROLE in
  planner)
    plan='## Overview\nSay hello.\n## Implementation Plan\nAdd hello.txt.\n'
    plan=$plan'## Testing Strategy\n### Manual QA\nRead hello.txt.\n## To-Do List\n- [ ] Add hello.txt'
    answer "$plan"
    ;;
  implementer)
    need --allow-edits
    echo '{"type": "tool", "command": "echo hello >hello.txt"}'
    echo hello >hello.txt
    sed -i 's/- \[ \]/- [x]/' "$BOTTEGA_RUN_DIR/task.md"
    answer "Added hello.txt."
    ;;
  *)
    if grep -qs hello hello.txt; then signal ready "it says hello"; else signal needs-work "no hello"; fi
    answer "I read hello.txt."
    ;;
esac
