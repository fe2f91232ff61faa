((function_definition declarator: (function_declarator declarator: (_) @_macro parameters: (_) @name)) @test (#match? @_macro "^[A-Z_]*TEST[A-Z_]*$"))
((function_definition declarator: (function_declarator declarator: (_) @name)) @test (#match? @name "^test|_test$|^main$"))

((call_expression function: (_) @_called) @assertion
  (#match? @_called "assert|ASSERT|^EXPECT|^(CHECK|REQUIRE|TEST|FAIL)|^(check|expect|verify)|Test$"))
((call_expression function: (_) @_called) @exact (#match? @_called "(_EQ|STREQ|_EQUAL[A-Z_0-9]*|_eq|_equal)$"))
((call_expression function: (_) @_called arguments: (argument_list . (binary_expression operator: "=="))) @exact
  (#match? @_called "assert|ASSERT|^EXPECT|^(CHECK|REQUIRE|TEST)|^check"))
((call_expression arguments: (argument_list . (call_expression function: (_) @_called))) @exact (#match? @_called "(_EQ|STREQ)$"))

((function_declarator parameters: (_) @skip) (#match? @skip "\\bDISABLED_"))
((function_definition body: (compound_statement (expression_statement) @skip)) (#match? @skip "^(GTEST_SKIP|SKIP|TEST_IGNORE)"))

((preproc_ifdef name: (_) @under_test) (#match? @under_test "^(UNIT_?TEST(S|ING)?|TESTING|UNDER_TEST)$"))
((comment) @uncovered (#match? @uncovered "(LCOV|GCOVR?)_EXCL"))
(([(comment) (preproc_call)] @silencer) (#match? @silencer "NOLINT|cppcheck-suppress|diagnostic ignored|warning *\\( *disable"))
