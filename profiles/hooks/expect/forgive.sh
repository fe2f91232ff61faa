# shellcheck shell=sh
# For a runner that cannot leave out just the expected failures, so that they run and are then forgiven.

# Runs the command after $1, and exits as it does. If it exits with $1 and this wrapper's judge.awk, which reads the
# list of expected failures and then the output, finds no other cause, it exits with 0.
run_and_forgive() {
  status_of_failed_tests=$1
  shift
  output=$BOTTEGA_EXPECTED.$$
  { "$@" 2>&1; echo $? >"$output.status"; } | tee "$output"
  read -r status <"$output.status" || exit 1
  [ "$status" = "$status_of_failed_tests" ] || exit "$status"
  awk -f "${0%/*}/../expected.awk" -f "${0%/*}/judge.awk" "$output" || exit "$status"
  exit 0
}
