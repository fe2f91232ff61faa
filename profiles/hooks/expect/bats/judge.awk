/^1\.\.[0-9]+$/ { planned += substr($0, 4) }
/^(not )?ok [0-9]+ / { seen++ }
sub(/^not ok [0-9]+ (- )?/, "") {
  sub(/ in [0-9]+ms$/, "")
  note_failure("", "", $0)
}

END { exit !(is_all_known() && seen == planned) }
