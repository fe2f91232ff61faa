(comment) @comment
(package_clause) @before_prelude

(block (_) @statement)
([(expression_case (_) @statement) (default_case (_) @statement) (type_case (_) @statement) (communication_case (_) @statement)])
(expression_case value: (_) @not_statement)
(type_case type: (_) @not_statement)
(communication_case communication: (_) @not_statement)
[(block) (const_declaration) (type_declaration) (empty_statement)] @not_statement

((function_declaration name: (_) @name result: (_) @_type body: (_) @body) @function (#match? @_type "^bool$") (#set! body "boolean"))
((method_declaration name: (_) @name result: (_) @_type body: (_) @body) @function (#match? @_type "^bool$") (#set! body "boolean"))
((function_declaration name: (_) @name result: (_) body: (_) @body) @function (#set! body "function"))
((method_declaration name: (_) @name result: (_) body: (_) @body) @function (#set! body "function"))
((function_declaration name: (_) @name body: (_) @body) @function (#set! body "procedure"))
((method_declaration name: (_) @name body: (_) @body) @function (#set! body "procedure"))
(func_literal body: (_) @body) @function

((return_statement (expression_list (_) @_last .)) @error_exit
  (#match? @_last "^(err[A-Za-z0-9]*|[a-z]*Err|([a-z]+\\.)?Err[A-Z][A-Za-z]*|io\\.EOF|(fmt\\.Errorf|errors\\.(New|Join|Wrapf?|Errorf|WithStack))\\(.*|&?[A-Za-z.]*Error\\{.*)$"))
((expression_statement) @error_exit (#match? @error_exit "^(panic\\(|os\\.Exit\\([^0]|log\\.(Fatal|Panic)|http\\.Error\\()"))
((if_statement condition: (_) @_if consequence: (block (return_statement) @error_exit)) (#match? @_if "^[A-Za-z]*[Ee]rr != nil$"))
((expression_statement) @log (#match? @log "^([A-Za-z_.]*[Ll]og(ger)?\\.(Print|Debug|Info|Warn|Error)|fmt\\.Fprint[a-z]*\\(os\\.Stderr)"))
[(break_statement) (continue_statement)] @trivial
((return_statement) @trivial (#match? @trivial "^return((,? )(nil|true|false|-?[0-9.]+|\"[^\"]*\"))*$"))

((function_declaration name: (_) @_name) @exempt (#match? @_name "^main$") (#set! why "entry"))
((source_file (comment) @_tag) @exempt (#match? @_tag "^//go:build ") (#not-match? @_tag "^//go:build (!(windows|js|plan9|wasm|darwin)|linux|unix|go1[.0-9]*)$")
  (#set! why "platform"))
((if_statement condition: (_) @_if) @exempt (#match? @_if "runtime\\.GO(OS|ARCH)") (#set! why "platform"))
((expression_switch_statement value: (_) @_if) @exempt (#match? @_if "runtime\\.GO(OS|ARCH)") (#set! why "platform"))

((binary_expression operator: _ @mutated) (#match? @mutated "[=<>&|]"))
((if_statement condition: (_) @mutated) (#set! becomes "!({{code}})"))
(binary_expression operator: _ @mutated)
(assignment_statement operator: _ @mutated)
((expression_statement (call_expression)) @mutated (#set! becomes "if false { {{code}} }"))
[(true) (false)] @mutated
