((function_definition name: (_) @name) @test (#match? @name "^test"))

(assert_statement) @assertion
((call function: (_) @_called) @assertion
  (#match? @_called "(^|\\.)_?(assert[A-Za-z_]*|check[A-Z_][A-Za-z_]*|raises|warns|fail|deprecated_call)$"))
((assert_statement . (comparison_operator) @_claim) @exact
  (#match? @_claim " (==|is) ") (#not-match? @_claim "(==|is) (True|False)$| is not "))
((call function: (attribute attribute: (_) @_called)) @exact
  (#match? @_called "^raises$|^assert(Equals?|Raises(Regex)?|Is|IsNone|(List|Dict|Set|Tuple|Sequence|MultiLine)Equal|_called(_once)?_with)$"))

((decorator) @skip (#match? @skip "[.@](skip|expectedFailure|xfail) *($|\\( *(\\)|reason|strict|raises|[\"']))|[.@]skip[Ii]f\\( *(True|1)\\b"))
((module (expression_statement) @skip) (#match? @skip "^pytestmark = .*mark\\.(skip|xfail) *($|\\( *(\\)|reason))"))
((function_definition body: (block (expression_statement (call function: (_) @_called)) @skip))
  (#match? @_called "^(pytest\\.(skip|xfail)|self\\.skipTest)$"))

((string_content) @under_test (#match? @under_test "^(PYTEST_CURRENT_TEST|PYTEST_VERSION|BOTTEGA_(RESULTS|TREE|SELECTED))$"))
((comparison_operator . (string)) @under_test (#match? @under_test "^.(_?pytest|unittest). (not )?in sys\\.(modules|argv)"))
((comment) @uncovered (#match? @uncovered "(pragma|PRAGMA):? *(no|NO) *(cover|COVER)"))
((comment) @silencer (#match? @silencer "noqa|(type|pyright): *ignore|pylint: *disable|nosec"))
