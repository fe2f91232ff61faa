#!/bin/sh
# Writes the rows of orders.csv that are paid to a file.
set -eu

out=${1:?usage: export.sh FILE}
grep ',paid$' "$(dirname "$0")/orders.csv" >"$out"
echo "exported $(wc -l <"$out") rows to $out"
