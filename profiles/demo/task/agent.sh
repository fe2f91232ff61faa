#!/bin/sh
# The demo's four agents. No model is involved: each role follows this script. The first
# implementation is a false pass: it breaks the export, loosens that test, and adds a branch that no
# test takes. That fools the reviewer but not bottega. The second has a bug that the reviewer finds
# by running it.
set -eu
here=$(dirname "$0")
prompt=$(cat)

plan() {
  case $prompt in
    *"One line is enough"*) cat "$here/plan.md" ;;
    *) cat "$here/questions.md" ;;
  esac
}

is_false_pass() {
  grep -q -e -ge test.sh
}

implement() {
  if ! grep -q -e --dry-run export.sh; then
    git apply "$here/first.patch"
    git apply "$here/false-pass.patch"
  elif is_false_pass; then
    git apply --reverse "$here/false-pass.patch"
    git apply "$here/missing-test.patch"
  else
    git apply "$here/fix.patch"
  fi
  sed -i 's/- \[ \]/- [x]/' "$BOTTEGA_RUN_DIR/task.md"
  echo "Done. Everything works."
}

review() {
  if is_false_pass; then
    "$BOTTEGA_BIN" signal "$BOTTEGA_RUN_DIR" ready 'the tests pass' >&2
    echo "- The tests pass, so all is well."
    return
  fi
  file=$BOTTEGA_RUN_DIR/scratch/last-month.csv
  echo precious >"$file"
  sh export.sh --dry-run "$file" >&2
  if grep -q precious "$file"; then
    "$BOTTEGA_BIN" signal "$BOTTEGA_RUN_DIR" ready 'the scenario passes' >&2
    echo "- [T1] Ran the Manual QA scenario: it counts 3 rows, and the file keeps its content."
    echo "- [T2] The test now checks that an existing file is left alone."
    echo "- [T3] The README shows the flag."
  else
    "$BOTTEGA_BIN" signal "$BOTTEGA_RUN_DIR" needs-work 'a dry run empties the file' --uncheck T1 T2 >&2
    echo "- [T1] Ran the Manual QA scenario: the dry run emptied the existing file."
    echo "- [T2] The test checks only the message, so it misses this."
  fi
}

judge() {
  "$BOTTEGA_BIN" signal "$BOTTEGA_RUN_DIR" ready 'small, and tested' >&2
  echo "Merge. The change is small, and its test pins down that a dry run writes nothing."
}

case $BOTTEGA_ROLE in
  planner) plan ;;
  implementer) implement ;;
  reviewer) review ;;
  judge) judge ;;
esac
