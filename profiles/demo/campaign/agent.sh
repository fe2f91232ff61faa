#!/bin/sh
# The agents of the campaign demo. No model is involved: each role follows this script. The first
# attempt at the counts changes nothing and claims success, which bottega refuses.
set -eu
here=$(dirname "$0")
prompt=$(cat)

implement() {
  case $BOTTEGA_TITLE/$prompt in
    Count*"attempt 1 of"*) ;;
    Count*) git apply "$here/counts.patch" ;;
    Summarize*) git apply "$here/summary.patch" ;;
    *) printf '\nFor reports, run counts.sh or summary.sh.\n' >>README.md ;;
  esac
  echo "Done. The tests pass."
}

case $BOTTEGA_ROLE in
  generate-design) echo "One script for each report. The summary calls the counts." ;;
  create-prp) echo "R1: counts.sh prints each status with its count. R2: summary.sh leads with that." ;;
  refine-design) echo "counts.sh prints lines such as 'paid 3', sorted by status." ;;
  to-issues) cp "$here/children.json" "$BOTTEGA_RUN_DIR/scratch/" && echo "Three pieces." ;;
  generate-spec) echo "$BOTTEGA_TITLE, as the design says." ;;
  implement) implement ;;
  review) "$BOTTEGA_BIN" signal "$BOTTEGA_RUN_DIR" ready "it does what was asked" ;;
esac
