#!/bin/sh
# The agents of the story demo. No model is involved: each role follows this script. Green's first
# attempt changes nothing and claims success, which the tests refuse.
set -eu
here=$(dirname "$0")
prompt=$(cat)

green() {
  case $BOTTEGA_SUBJECT/$prompt in
    open-orders/*"attempt 1 of"*) ;;
    *) git apply "$here/$BOTTEGA_SUBJECT.patch" ;;
  esac
  echo "Done. The test passes."
}

accept() {
  "$BOTTEGA_BIN" signal "$BOTTEGA_RUN_DIR" ready "$1" >&2
  echo "Ready: $1."
}

case $BOTTEGA_ROLE in
  impact-map) cat "$here/context.md" ;;
  spec-generate) cp "$here/export.feature" "$BOTTEGA_RUN_DIR/scratch/" && echo "Three scenarios." ;;
  spec-review) accept "each rule has a scenario" ;;
  red) cat "$here/$BOTTEGA_SUBJECT.test" >>test.sh && echo "The test is written." ;;
  review-fidelity) accept "the test checks each Then" ;;
  green) green ;;
  review-architecture) accept "it fits the script" ;;
  review-intent) accept "it does what the scenario means" ;;
esac
