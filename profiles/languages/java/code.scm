[(line_comment) (block_comment)] @comment

((explicit_constructor_invocation) @statement (#set! placement "after"))
(block (switch_expression (switch_block (switch_rule (expression_statement) @statement (#set! placement "braced")))))
((switch_rule (expression_statement) @statement) (#set! placement "yielded"))
((switch_rule (throw_statement) @statement) (#set! placement "braced"))
(block (_) @statement)
(constructor_body (_) @statement)
(switch_block_statement_group (_) @statement)
((if_statement consequence: (_) @statement) (#set! placement "braced"))
((if_statement alternative: (_) @statement) (#set! placement "braced"))
((for_statement body: (_) @statement) (#set! placement "braced"))
((enhanced_for_statement body: (_) @statement) (#set! placement "braced"))
((while_statement body: (_) @statement) (#set! placement "braced"))
((do_statement body: (_) @statement) (#set! placement "braced"))
[(block) (switch_label) (class_declaration) (record_declaration) (enum_declaration) (interface_declaration)] @not_statement
((local_variable_declaration) @not_statement (#not-match? @not_statement "="))

((method_declaration type: (void_type) name: (_) @name body: (_) @body) @function (#set! body "procedure"))
((method_declaration type: (boolean_type) name: (_) @name body: (_) @body) @function (#set! body "boolean"))
((method_declaration type: [(integral_type) (floating_point_type)] name: (_) @name body: (_) @body) @function
  (#not-match? @name "^hashCode$") (#set! body "number"))
((method_declaration name: (_) @name body: (_) @body) @function (#not-match? @name "^hashCode$") (#set! body "object"))
(method_declaration name: (_) @name body: (_) @body) @function
(constructor_declaration name: (_) @name body: (_) @body) @function
(lambda_expression body: (_) @body) @function

(throw_statement) @error_exit
((expression_statement) @error_exit (#match? @error_exit "^System\\.exit\\([^0]"))
((expression_statement) @log
  (#match? @log "^([A-Za-z_.]*([Ll]og|LOG)[A-Za-z_]*\\.(trace|debug|info|warn|warning|error|severe|fine|log)|System\\.err\\.print[a-z]*|[a-z]+\\.printStackTrace)\\("))
[(break_statement) (continue_statement)] @trivial
((return_statement) @trivial (#match? @trivial "^return( (null|true|false|this|-?[0-9.]+|\"[^\"]*\"))?;$"))

((method_declaration name: (_) @_name) @exempt (#match? @_name "^main$") (#set! why "entry"))
; A default for subclasses to replace.
((method_declaration body: (block . (return_statement (null_literal)) .)) @exempt (#set! why "abstract"))
((if_statement condition: (_) @_if) @exempt (#match? @_if "os\\.name|IS_OS_|[Ii]s_?(Windows|WINDOWS|Mac)") (#set! why "platform"))

((binary_expression operator: _ @mutated) (#match? @mutated "[=<>&|]"))
((if_statement condition: (_ (_) @mutated)) (#set! becomes "!({{code}})"))
((binary_expression operator: _ @mutated) @_whole (#not-match? @_whole "\""))
(assignment_expression operator: _ @mutated)
((expression_statement (method_invocation)) @mutated (#set! becomes "if (false) { {{code}} }"))
[(true) (false)] @mutated
