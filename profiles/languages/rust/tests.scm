(((attribute_item) @_mark . (attribute_item)* . (function_item name: (_) @name) @test) (#match? @_mark "^#\\[([a-z_]+::)*(rs)?test\\b"))

((macro_invocation macro: (_) @_called) @assertion (#match? @_called "assert|^panic$"))
((call_expression function: (field_expression field: (_) @_called)) @assertion (#match? @_called "^(unwrap_err|expect_err)$"))
((macro_invocation macro: (_) @_called) @exact (#match? @_called "assert_eq$"))

((attribute_item) @skip (#match? @skip "^#\\[ignore"))

((macro_invocation) @under_test (#match? @under_test "^cfg!\\((not\\()?test\\)"))
((attribute_item) @under_test (#match? @under_test "^#\\[cfg\\(not\\(test\\)\\)\\]"))
(([(attribute_item) (line_comment)] @uncovered) (#match? @uncovered "coverage\\(off\\)|tarpaulin|(LCOV|GRCOV)_EXCL"))
(([(attribute_item) (inner_attribute_item)] @silencer) (#match? @silencer "^#!?\\[allow\\("))
