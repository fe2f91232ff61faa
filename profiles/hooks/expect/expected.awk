# Reads the list of expected failures for a judge.awk, which exits with 0 if they explain the output.
BEGIN {
  while ((getline entry < ENVIRON["BOTTEGA_EXPECTED"]) > 0) {
    split(entry, fields, "\t")
    expected[fields[2], fields[3], fields[4]] = 1
  }
}

function note_failure(file, group, name) {
  gsub(/[ \t]+/, " ", name)
  if ((file, group, name) in expected) known++
  else unknown++
}

function is_all_known() {
  return known > 0 && unknown == 0
}

{ gsub(/\033\[[0-9;]*m|\033\(B|\r/, "") }
