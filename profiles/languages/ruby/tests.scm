((method name: (_) @name) @test (#match? @name "^test_"))
((call method: (_) @_called arguments: (argument_list . (string) @name) block: (_)) @test
  (#match? @_called "^[xf]?(it|specify|example|scenario|test)$"))

((call method: (_) @_called) @assertion (#match? @_called "^(assert|refute|must_|wont_|should|flunk)"))
((call receiver: (_) @_subject method: (_) @_called) @assertion (#match? @_subject "^(expect|is_expected)") (#match? @_called "^(to|not_to|to_not)$"))
((call method: (_) @_called) @exact (#match? @_called "^(assert|must)_(equal|same|nil)$"))
((call method: (_) @_called arguments: (_) @_with) @exact
  (#match? @_called "^to$") (#match? @_with "^\\(?(eql?|equal|be_nil|contain_exactly)\\b") (#not-match? @_with "eq[ (](true|false)"))

((call method: (_) @skip block: (_)) (#match? @skip "^x(it|specify|example|scenario|describe|context)$"))
((body_statement [(call) (identifier)] @skip) (#match? @skip "^(skip|pending|omit)( |\\(|$)"))
((call method: (_) @only block: (_)) (#match? @only "^f(it|describe|context)$"))
((call method: (_) @_called arguments: (argument_list [(simple_symbol) (pair)] @only))
  (#match? @_called "^(it|describe|context)$") (#match? @only "^(:focus|focus: true)$"))

(([(unary) (call)] @under_test) (#match? @under_test "^(defined\\?[ (]+(::)?(RSpec|Minitest)\\)?|Rails\\.env\\.test\\?)$"))
((comment) @uncovered (#match? @uncovered ":nocov:"))
((comment) @silencer (#match? @silencer "(rubocop|standard):(disable|todo)"))
