#!/bin/sh
# Stands in for `claude`. The Nth dispatch of a role sources $STAGE/turns/<role>.N, or the last one
# there is, and what that prints becomes the final message. A turn may call `signal` and `tick`, set
# MODEL and COST, or print a stream of its own to descriptor 3 and exit.
[ "$1" = -p ] || { echo "2.1.358 (Claude Code)"; exit; }
for word; do
  [ "${previous:-}" = --model ] && asked=$word
  previous=$word
done
MODEL=$asked COST=0.01

signal() { "$BOTTEGA_BIN" signal "$BOTTEGA_RUN_DIR" "$@" >&2; }
tick() { sed -i 's/\[ \] \[T/[x] [T/' "$BOTTEGA_RUN_DIR/task.md"; }

echo "$BOTTEGA_ROLE" >>"$STAGE/roles"
count=$(grep -cx -e "$BOTTEGA_ROLE" "$STAGE/roles")
cat >"$STAGE/prompt.$BOTTEGA_ROLE.$count"
while [ "$count" -gt 1 ] && [ ! -e "$STAGE/turns/$BOTTEGA_ROLE.$count" ]; do count=$((count - 1)); done

exec 3>&1
echo "{\"type\":\"system\",\"subtype\":\"init\",\"model\":\"$asked\"}"
message=$STAGE/message.$$
set -e
# shellcheck source=/dev/null
. "$STAGE/turns/$BOTTEGA_ROLE.$count" >"$message"

text=$(LC_ALL=C sed 's/[\\"]/\\&/g; s/\t/\\t/g; s/\r/\\r/g; s/\x1b/\\u001b/g; s/\x07/\\u0007/g; s/$/\\n/' "$message" | tr -d '\n')
rm "$message"
printf '{"type":"assistant","message":{"model":"%s","content":[]}}\n' "$MODEL"
printf '{"type":"result","subtype":"success","is_error":false,"total_cost_usd":%s,"result":"%s"}\n' "$COST" "$text"
