#!/bin/sh
set -eu
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT

sh export.sh "$tmp/paid.csv" >/dev/null
test "$(wc -l <"$tmp/paid.csv")" -eq 3
echo "ok: exports the paid rows"
