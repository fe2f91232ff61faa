function note_path(file, path,    group) {
  if (match(path, /^.*::/)) group = substr(path, 1, RLENGTH - 2)
  note_failure(file, group, group == "" ? path : substr(path, RLENGTH + 1))
}

function note_listed(name,    source) {
  if (!sub(/\(line [0-9]+\).*/, "(doc)", name)) return note_path(program, name)
  source = substr(name, 1, index(name, " - ") - 1)
  note_failure(source, "", substr(name, length(source) + 4))
}

# nextest lists its failures after its summary.
/^ *Starting [0-9]+ tests? across / { is_nextest = 1 }
is_nextest && /^ *Summary \[/ { is_summary = 1; is_cut_short = $0 ~ /[0-9]\/[0-9]+ tests? run/; next }
is_summary && /^ *(TRY [0-9]+ )?([A-Z-]*FAIL|SIG[A-Z]+|ABORT|TIMEOUT)[^[]* \[/ {
  sub(/^[^]]*\] (\([^)]*\) )?/, "")
  gsub(/ /, "::")
  note_path("", $0)
}
is_nextest { next }

# Each test program lists its failures before its summary. One that fails otherwise has no such summary.
/^ *(Running|Doc-tests) / { program = $2 ~ /^tests\// ? $2 : "" }
/^failures:$/ { listed = 0 }
/^    [^ ]/ { names[++listed] = substr($0, 5) }
/^test result: FAILED/ {
  explained_programs++
  while (listed > 0) note_listed(names[listed--])
}
/^error: (test|doctest) failed/ { failed_programs++ }
/^error: could not compile|process didn't exit successfully.*\(signal/ { is_cut_short = 1 }

END { exit !(is_all_known() && !is_cut_short && explained_programs == failed_programs) }
