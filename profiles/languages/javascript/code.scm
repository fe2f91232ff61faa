[(comment) (hash_bang_line)] @comment

((expression_statement (call_expression function: (super))) @statement (#set! placement "after"))
(program (_) @statement)
(statement_block (_) @statement)
(switch_case body: (_) @statement)
(switch_default body: (_) @statement)
((if_statement consequence: (_) @statement) (#set! placement "braced"))
((else_clause (_) @statement) (#set! placement "braced"))
((for_statement body: (_) @statement) (#set! placement "braced"))
((for_in_statement body: (_) @statement) (#set! placement "braced"))
((while_statement body: (_) @statement) (#set! placement "braced"))
((do_statement body: (_) @statement) (#set! placement "braced"))
((arrow_function body: (_) @statement) (#set! placement "around"))
[
  (statement_block) (empty_statement) (import_statement) (function_declaration) (generator_function_declaration)
  (class_declaration)
] @not_statement
((export_statement) @not_statement (#not-match? @not_statement "^export +(const|let|var) "))
(expression_statement . (string) .) @not_statement
(switch_case [(return_statement) (throw_statement)] . (break_statement) @not_statement)

((function_declaration name: (_) @name body: (_) @body) @function (#match? @body "return [^;\n]") (#set! body "function"))
((function_declaration name: (_) @name body: (_) @body) @function (#set! body "procedure"))
((method_definition name: (_) @name body: (_) @body) @function (#match? @body "return [^;\n]") (#set! body "function"))
((method_definition name: (_) @name body: (_) @body) @function (#not-match? @body "super\\(") (#set! body "procedure"))
((variable_declarator name: (_) @name value: (_ body: (statement_block) @body) @function)
  (#match? @body "return [^;\n]") (#set! body "function"))
((variable_declarator name: (_) @name value: (_ body: (statement_block) @body) @function) (#set! body "procedure"))
((variable_declarator name: (_) @name value: (arrow_function body: (_) @body) @function) (#set! body "expression"))
((assignment_expression left: (_) @name right: (_ body: (statement_block) @body) @function)
  (#match? @body "return [^;\n]") (#set! body "function"))
((assignment_expression left: (_) @name right: (_ body: (statement_block) @body) @function) (#set! body "procedure"))
((assignment_expression left: (_) @name right: (arrow_function body: (_) @body) @function) (#set! body "expression"))
((pair key: (_) @name value: (_ body: (statement_block) @body) @function)
  (#match? @body "return [^;\n]") (#set! body "function"))
((pair key: (_) @name value: (_ body: (statement_block) @body) @function) (#set! body "procedure"))
((pair key: (_) @name value: (arrow_function body: (_) @body) @function) (#set! body "expression"))
((export_statement "default" @name value: (_ body: (statement_block) @body) @function)
  (#match? @body "return [^;\n]") (#set! body "function"))
((export_statement "default" @name value: (_ body: (statement_block) @body) @function) (#set! body "procedure"))
((export_statement "default" @name value: (arrow_function body: (_) @body) @function) (#set! body "expression"))
; A class's fields have other node types in TypeScript.
((class_body (_ (property_identifier) @name value: (_ body: (statement_block) @body) @function))
  (#match? @body "return [^;\n]") (#set! body "function"))
((class_body (_ (property_identifier) @name value: (_ body: (statement_block) @body) @function)) (#set! body "procedure"))
((class_body (_ (property_identifier) @name value: (arrow_function body: (_) @body) @function)) (#set! body "expression"))
(method_definition name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(function_expression body: (_) @body) @function
(arrow_function body: (_) @body) @function

(throw_statement) @error_exit
(([(expression_statement) (return_statement)] @error_exit)
  (#match? @error_exit "^(return )?(process\\.exit\\([^0)]|(Promise\\.)?reject\\(|(cb|callback|done|next)\\((new [A-Za-z]*Error|err|e\\)))"))
(([(expression_statement) (call_expression)] @log)
  (#match? @log "^(console\\.(warn|error|debug|trace)|[A-Za-z_.]*[Ll]og(ger)?\\.(debug|info|warn|error|trace|fatal)|debug|deprecate|process\\.(emitWarning|stderr\\.write))\\("))
[(break_statement) (continue_statement) (true) (false) (null) (undefined) (number) (string)] @trivial
((return_statement) @trivial (#match? @trivial "^return( (null|undefined|true|false|this|-?[0-9.]+|\"[^\"]*\"|'[^']*'|\\[\\]|\\{\\}))?;?$"))

((if_statement condition: (_) @_if consequence: (_) @exempt) (#match? @_if "require\\.main *===?|import\\.meta\\.(main|url *===)") (#set! why "entry"))
((if_statement condition: (_) @_if) @exempt
  (#match? @_if "process\\.(platform|versions?)\\b|os\\.platform\\(|typeof (window|document|define|Deno|Bun)\\b|\\bisWindows\\b")
  (#set! why "platform"))
((if_statement condition: (_) @_if) @test (#match? @_if "^\\(import\\.meta\\.vitest\\)$"))

((binary_expression operator: _ @mutated) (#match? @mutated "[=<>&|?]"))
((if_statement condition: (parenthesized_expression (_) @mutated)) (#set! becomes "!({{code}})"))
(binary_expression operator: _ @mutated)
(augmented_assignment_expression operator: _ @mutated)
((expression_statement (call_expression function: [(identifier) (member_expression)]) @mutated) (#set! becomes "void 0"))
[(true) (false)] @mutated
((return_statement (_) @mutated) (#set! becomes "undefined"))
