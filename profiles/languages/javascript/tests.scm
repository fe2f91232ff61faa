((call_expression function: (_) @_called arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)])) @test
  (#match? @_called "^[xf]?(it|test|specify)($|\\.(only|skip|failing|fails|concurrent|serial|each|skipIf|runIf))"))

((call_expression function: (_) @_called) @assertion
  (#match? @_called "^(expect[A-Za-z]*\\b|assert|t\\.(assert|is|not|true|false|truthy|falsy|ok|equal|deepEqual|same|strictSame|like|regex|throws|snapshot))|\\.(should\\.|expect$)"))
((member_expression) @assertion (#match? @assertion "^expect\\(.*\\.to\\..*\\.(true|false|null|undefined|ok|empty|exist)$"))
((call_expression function: (_) @_called arguments: (_) @_with) @exact
  (#match? @_called "(\\.to(Be|Equal|StrictEqual|BeNull|BeUndefined|HaveLength|HaveBeenCalledWith|HaveBeenCalledTimes)|(^|\\.)(equal|eql|strictEqual|deepEqual|deepStrictEqual|is|same))$")
  (#not-match? @_called "\\.not\\.") (#not-match? @_with "^\\((true|false)\\)$|expect\\.any"))

((call_expression function: (_) @skip) (#match? @skip "^(x(it|test|describe)|(it|test|describe|suite)\\.(skip|failing|fails))(\\.each)?$"))
((arguments (function_expression body: (statement_block (expression_statement) @skip))) (#match? @skip "^this\\.skip\\(\\)"))
((call_expression function: (_) @_called arguments: (arguments (object (pair) @skip)))
  (#match? @_called "^(it|test|describe|suite)$") (#match? @skip "^(skip|todo): *(true|[\"'])"))
((call_expression function: (_) @only) (#match? @only "^(it|test|describe|suite|context)\\.only(\\.each)?$"))
((call_expression function: (_) @only arguments: (arguments [(arrow_function) (function_expression)])) (#match? @only "^f(it|describe)$"))

((member_expression) @under_test
  (#match? @under_test "^(process|import\\.meta)\\.env\\.(JEST_WORKER_ID|VITEST[A-Z_]*|NODE_TEST_CONTEXT|BOTTEGA_(RESULTS|TREE|SELECTED))$"))
((binary_expression) @under_test
  (#match? @under_test "^([a-z.]*NODE_ENV *[=!]==? *.test.|typeof (jest|vi|describe) *[=!]==? *.[a-z]+.)$"))
((comment) @uncovered (#match? @uncovered "(istanbul|c8|v8) ignore|node:coverage (ignore|disable)"))
((comment) @silencer (#match? @silencer "eslint-disable|@ts-(ignore|nocheck|expect-error)|biome-ignore"))
