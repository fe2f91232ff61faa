((method_declaration (modifiers) @_marks name: (_) @name) @test (#match? @_marks "@([a-z.]+\\.)?(Parameterized|Repeated)?Test\\b"))
((method_declaration name: (_) @name) @test (#match? @name "^test"))

((method_invocation) @assertion (#match? @assertion "^([A-Z][A-Za-z]*\\.)?(assert|verify|fail\\()"))
(assert_statement) @assertion
((element_value_pair key: (_) @_key) @assertion (#match? @_key "^expected$"))
((method_invocation name: (_) @_called) @exact (#match? @_called "^(assert(Array)?Equals|assertSame|assertNull|isEqualTo|containsExactly)$"))

(([(annotation) (marker_annotation)] @skip) (#match? @skip "^@(Disabled|Ignore)\\b"))

((string_literal) @under_test (#match? @under_test "^\"(org\\.junit|surefire\\.|org\\.gradle\\.test)"))
(([(annotation) (marker_annotation)] @uncovered) (#match? @uncovered "^@[A-Za-z]*(Generated|ExcludeFrom[A-Za-z]*Coverage)"))
(([(annotation) (line_comment)] @silencer) (#match? @silencer "^@Suppress(FB)?Warnings|NOPMD|NOSONAR|CHECKSTYLE:OFF"))
