(comment) @comment

; Before C99, no statement may stand before a declaration.
((compound_statement (declaration (init_declarator)) @statement) (#set! placement "declaration"))
(compound_statement (_) @statement)
(case_statement (_) @statement)
(labeled_statement (_) @statement)
((if_statement consequence: (_) @statement) (#set! placement "braced"))
((else_clause (_) @statement) (#set! placement "braced"))
((for_statement body: (_) @statement) (#set! placement "braced"))
((while_statement body: (_) @statement) (#set! placement "braced"))
((do_statement body: (_) @statement) (#set! placement "braced"))
(preproc_function_def) @statement @unmeasurable
; These also stand in a branch of the preprocessor.
[(return_statement) (if_statement) (for_statement) (while_statement) (switch_statement)] @statement
(compound_statement [(preproc_if (expression_statement) @statement) (preproc_ifdef (expression_statement) @statement)])
(compound_statement (_ alternative: (preproc_else (expression_statement) @statement)))
(case_statement value: (_) @not_statement)
((declaration) @not_statement (#not-match? @not_statement "[=({]"))
((declaration) @not_statement (#match? @not_statement "^(static|extern|constexpr)\\b"))
((expression_statement) @not_statement (#match? @not_statement "^(\\(void\\) *[a-z_]+)?;$|^[A-Z_a-z]*(FALLTHROUGH|fallthrough|static_assert)"))
; Where the preprocessor picks the value of a declaration, the second choice looks like a statement.
(expression_statement [(string_literal) (concatenated_string) (number_literal)]) @not_statement
((preproc_call) @_pragma . [(for_statement) (while_statement)] @not_statement (#match? @_pragma "^# *pragma"))
(case_statement (return_statement) . (break_statement) @not_statement)
[
  (compound_statement) (case_statement) (labeled_statement) (statement_identifier) (attributed_statement)
  (function_definition) (type_definition) (struct_specifier) (union_specifier) (enum_specifier) (preproc_if)
  (preproc_ifdef) (preproc_def) (preproc_include) (preproc_call)
] @not_statement

; No test can see that memory is not freed.
((function_definition declarator: (function_declarator declarator: (_) @name) body: (_) @body) @function
  (#match? @name "free|destroy|release|cleanup|deinit|^~|::~|^main$"))
((function_definition type: (_) @_type declarator: (function_declarator declarator: (_) @name) body: (compound_statement) @body) @function
  (#match? @_type "^void$") (#set! body "procedure"))
((function_definition type: (_) @_type declarator: (function_declarator declarator: (_) @name) body: (compound_statement) @body) @function
  (#match? @_type "^(_B|b)ool$") (#set! body "boolean"))
((function_definition type: (_) declarator: (function_declarator declarator: (_) @name) body: (compound_statement) @body) @function
  (#set! body "function"))
((function_definition declarator: (pointer_declarator declarator: (function_declarator declarator: (_) @name)) body: (compound_statement) @body) @function
  (#set! body "function"))
(function_definition declarator: (function_declarator declarator: (_) @name) body: (_) @body) @function
(function_definition body: (_) @body) @function

((return_statement) @error_exit
  (#match? @error_exit "^return *\\(?(NULL|nullptr|std::nullopt|-[0-9A-Z_]+|[A-Za-z_:]*(ERR|Err|FAIL|Fail|INVALID|BAD_|WRONG_|NOT_|_NO_)[A-Za-z_:]*|errno|err|rc)\\)?;$"))
((goto_statement) @error_exit (#match? @error_exit "err|fail|clean|out|exit|end|done"))
((expression_statement) @error_exit (#match? @error_exit "^(std::)?(abort\\(|_?exit\\([^0]|assert\\((0|false)|die\\(|fatal\\(|[Ss]et_?[Ee]rror\\(|__builtin_unreachable)"))
((expression_statement) @exempt (#match? @exempt "^[A-Za-z_]*(assert|ASSERT) *\\(") (#set! why "error"))
((expression_statement) @log
  (#match? @log "^((std::)?(f(printf|puts)\\(.*stderr|perror|cerr|clog)|(sys)?log(f|_[a-z_]+)?\\(|([A-Z]+_)*LOG(_[A-Z_]+)?\\(|spdlog::|warnx?\\()"))
[(break_statement) (continue_statement)] @trivial
((return_statement) @trivial (#match? @trivial "^return *(true|false|[0-9.]+|\"[^\"]*\"|\\{\\}|\\*this)?;$"))

((function_definition declarator: (function_declarator declarator: (_) @_name)) @exempt (#match? @_name "^main$") (#set! why "entry"))
([(preproc_else) (preproc_elif)] @exempt (#set! why "platform"))
; An include guard is no choice of a platform.
((preproc_if) @exempt (#not-match? @exempt "^# *if *! *defined[ (]*[A-Za-z_0-9]+[ )\r]*\n# *define") (#set! why "platform"))
((preproc_ifdef) @exempt (#match? @exempt "^# *ifdef") (#set! why "platform"))
((compound_statement (preproc_ifdef) @exempt) (#set! why "platform"))

((binary_expression operator: _ @mutated) (#match? @mutated "[=<>&|]"))
((if_statement condition: (_ . [(identifier) (call_expression) (unary_expression) (field_expression)] @mutated .)) (#set! becomes "!({{code}})"))
(binary_expression operator: _ @mutated)
(assignment_expression operator: _ @mutated)
((expression_statement (call_expression) @mutated) (#not-match? @mutated "^[A-Za-z_]*(free|assert|ASSERT|close|va_end)") (#set! becomes "if (0) { {{code}}; }"))
[(true) (false)] @mutated
