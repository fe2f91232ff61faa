/^ *([0-9]+\/[0-9]+ +)?Test +#[0-9]+: .* sec$/ && !/ Passed +[0-9.]+ sec$|\*\*\*Skipped|\(Disabled\)/ {
  sub(/^[^:]*: /, "")
  sub(/ \.\.+(\*\*\*|[A-Z]).*$/, "")
  note_failure("", "", $0)
}

END { exit !is_all_known() }
