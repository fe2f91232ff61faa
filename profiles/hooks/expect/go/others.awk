# Prints a pattern for `go test -run` that matches every test and subtest of PACKAGE but the expected failures.
# A test that has expected subtests runs without them. Go's patterns cannot negate, so each level is spelled out.
BEGIN { FS = "\t" }

function quoted(text) {
  gsub(/[][\\.+*?()|{}^$-]/, "\\\\&", text)
  return text
}

# Matches one level of a name, unless it is among the names below `parent`.
function all_but(parent,    names, count, at, rest, start, letter, letters, is_name, pattern) {
  count = split(below[parent], names, "\t")
  for (at = 2; at <= count; at++) {
    start = ""
    for (rest = names[at]; match(rest, /^.[\200-\277]*/); rest = substr(rest, length(letter) + 1)) {
      letter = substr(rest, 1, RLENGTH)
      letters[start] = letters[start] quoted(letter)
      start = start quoted(letter)
    }
    is_name[start] = 1
    letters[start] = letters[start] ""
  }
  for (start in letters) {
    pattern = pattern "|" start (letters[start] == "" ? "." : "[^" letters[start] "]")
    if (!(start in is_name)) pattern = pattern "|" start "$"
  }
  return "^(" substr(pattern, 2) ")"
}

function chosen_others(    names, count, at, pattern) {
  count = split(ENVIRON["LISTED"], names, "\n")
  for (at = 1; at <= count; at++) {
    is_chosen["^" quoted(names[at]) "$/"] = 1
    if (!(("", names[at]) in is_below) && names[at] !~ /[ \/]/) pattern = pattern "|" quoted(names[at])
  }
  return "^(" substr(pattern, 2) ")$"
}

$3 == ENVIRON["PACKAGE"] {
  depth = split($4, levels, "/")
  path = ""
  for (level = 1; level <= depth; level++) {
    if (!((path, levels[level]) in is_below)) below[path] = below[path] "\t" levels[level]
    is_below[path, levels[level]] = 1
    path = path "^" quoted(levels[level]) "$/"
  }
}

END {
  if (!("" in below)) exit
  is_any = ENVIRON["CHOSEN"] == ""
  others = is_any ? all_but("") : chosen_others()
  for (path in below) {
    top = substr(path, 1, index(path, "/"))
    if (path != "" && (is_any || top in is_chosen)) others = others "|" path all_but(path)
  }
  print others
}
