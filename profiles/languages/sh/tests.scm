((function_definition name: (_) @name) @test (#match? @name "^test[A-Z_]"))

((command name: (_) @_called) @assertion (#match? @_called "^(assert|expect|check|fail)|^(test|grep|diff|cmp)$"))
(test_command) @assertion

((variable_name) @under_test (#match? @under_test "^(BATS_(TEST_[A-Z]+|VERSION)|BOTTEGA_(RESULTS|TREE|SELECTED))$"))
((comment) @uncovered (#match? @uncovered ":nocov:|LCOV_EXCL"))
((comment) @silencer (#match? @silencer "shellcheck +disable"))
