((function_declaration name: (_) @name) @test (#match? @name "^Test[^M]|^TestM[^a]|^TestMa[^i]"))

((call_expression function: (_) @_called) @assertion
  (#match? @_called "^([a-z]+\\.(Errorf?|Fatalf?|Fail|FailNow)|(assert|require|is)\\.[A-Z][A-Za-z]*|(assert|check|verify)[A-Z][A-Za-z]*)$"))
((call_expression function: (_) @_called) @exact (#match? @_called "^(assert|require|is)\\.(Equal|Exactly|DeepEqual|Len)"))

((function_declaration body: (block (expression_statement) @skip)) (#match? @skip "^t\\.Skip"))

((call_expression) @under_test (#match? @under_test "^(testing\\.Testing\\(\\)|flag\\.Lookup\\(\"test\\.|strings\\.HasSuffix\\(os\\.Args\\[0\\], \"\\.test\")"))
((comment) @uncovered (#match? @uncovered "coverage[-:]ignore"))
((comment) @silencer (#match? @silencer "^// ?(nolint|lint:ignore|#nosec)"))
