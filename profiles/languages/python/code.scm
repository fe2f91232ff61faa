(comment) @comment
(line_continuation) @comment
; A probe's quotation marks cannot stand in an f-string. A tuple's bracket tells (a,) from (a).
[(string_content) (interpolation)] @literal
(tuple "(" @literal)
(module . (comment)* . (expression_statement . (string) .) @comment)
(block . (expression_statement . (string) .) @comment)

; A compound statement cannot follow a semicolon, so its probe goes around its first expression.
((if_statement condition: (_) @probed) @statement (#set! placement "around"))
((elif_clause condition: (_) @probed) @statement (#set! placement "around"))
((while_statement condition: (_) @probed) @statement (#set! placement "around"))
((for_statement right: (_) @probed) @statement (#set! placement "around"))
((with_statement (with_clause (with_item value: (as_pattern . (_) @probed)))) @statement (#set! placement "around"))
((with_statement (with_clause (with_item value: [(call) (attribute) (identifier) (subscript)] @probed))) @statement
  (#set! placement "around"))
((match_statement . subject: (_) @probed) @statement (#set! placement "around"))
((lambda body: (_) @statement) (#set! placement "around"))
[
  (expression_statement) (return_statement) (raise_statement) (assert_statement) (delete_statement)
  (break_statement) (continue_statement)
] @statement
(expression_statement . [(ellipsis) (string)] .) @not_statement
(expression_statement (assignment !right)) @not_statement
; A constant is data. Build scripts also read some, such as a version, from the source text.
(module (expression_statement (assignment right: [(string) (integer) (float) (true) (false) (none)])) @not_statement)

((function_definition name: (_) @name body: (block) @body) @function
  (#match? @body "return [^N\n]") (#not-match? @name "^__(repr|del)__$") (#set! body "function"))
((function_definition name: (_) @name body: (block) @body) @function
  (#not-match? @name "^__(repr|del)__$") (#set! body "procedure"))
(function_definition name: (_) @name body: (block) @body) @function
(lambda body: (_) @body) @function

(raise_statement) @error_exit
((expression_statement (call)) @error_exit
  (#match? @error_exit "^((sys\\.)?exit\\([^0)]|[a-z_.]*(parser\\.error|unreachable|assert_never|abort|fatal)\\()"))
((return_statement) @error_exit (#match? @error_exit "^return (NotImplemented$|(self\\.)?_?(error|fail)\\()"))
((assert_statement) @exempt (#set! why "error"))
((expression_statement (call)) @log
  (#match? @log "^([A-Za-z_.]*([Ll]og|LOG)[A-Za-z_]*\\.(debug|info|warn|warning|error|exception|critical|log)|(warnings\\.)?warn|sys\\.stderr\\.write)\\(|^print\\(.*file=(sys\\.)?stderr"))
[(break_statement) (continue_statement)] @trivial
((return_statement) @trivial (#match? @trivial "^return( (None|True|False|self|-?[0-9.]+|\"[^\"]*\"|'[^']*'|\\[\\]|\\{\\}|\\(\\)))?$"))

((if_statement condition: (_) @_if consequence: (_) @exempt) (#match? @_if "^__name__ *==") (#set! why "entry"))
((if_statement condition: (_) @_if consequence: (_) @exempt) (#match? @_if "^([a-z_]+\\.)?TYPE_CHECKING$") (#set! why "types"))
((if_statement condition: (_) @_if) @exempt
  (#match? @_if "sys\\.(platform|version_info|implementation)|os\\.name|platform\\.system|\\b(IS_)?(WINDOWS|PYPY|PY2|PY3)\\b")
  (#set! why "platform"))
((except_clause . (_) @_error) @exempt (#match? @_error "ImportError|ModuleNotFoundError") (#set! why "platform"))
((decorated_definition (decorator) @_mark) @exempt (#match? @_mark "overload$") (#set! why "types"))
((decorated_definition (decorator) @_mark) @exempt (#match? @_mark "abstract") (#set! why "abstract"))

(comparison_operator operators: _ @mutated)
(boolean_operator operator: _ @mutated)
((if_statement condition: (_) @mutated) (#set! becomes "not ({{code}})"))
((elif_clause condition: (_) @mutated) (#set! becomes "not ({{code}})"))
(binary_operator operator: _ @mutated)
(augmented_assignment operator: _ @mutated)
((expression_statement (call)) @mutated (#set! becomes "pass"))
[(true) (false)] @mutated
((return_statement (_) @mutated) (#set! becomes "None"))
((assignment right: (_) @mutated) (#set! becomes "None"))
