[(line_comment) (block_comment)] @comment
(attribute_item) @attribute
((line_comment) @attribute (#match? @attribute "^///"))
((attribute_item) @test (#match? @test "^#\\[ *(cfg\\( *(test|all\\( *test *,.*) *\\)|([a-z_]+::)*(test|bench|rstest)(\\(.*\\))?) *\\]$"))

(block (_) @statement)
((match_arm value: (_) @statement) (#set! placement "braced"))
((closure_expression body: (_) @statement) (#set! placement "braced"))
(macro_definition) @statement @unmeasurable
[
  (block) (label) (empty_statement) (inner_attribute_item) (use_declaration) (function_item) (struct_item) (enum_item)
  (impl_item) (trait_item) (type_item) (const_item) (static_item) (mod_item) (extern_crate_declaration) (unit_expression)
] @not_statement
[(const_item) (static_item) (const_block)] @unmeasurable
((function_item (function_modifiers) @_words) @unmeasurable (#match? @_words "const"))

((function_item name: (_) @name return_type: (_) @_type body: (_) @body) @function (#match? @_type "^bool$") (#set! body "boolean"))
((function_item name: (_) @name return_type: (_) @_type body: (_) @body) @function
  (#match? @_type "^([a-z]+::)*Result\\b") (#set! body "result"))
((function_item name: (_) @name return_type: (_) body: (_) @body) @function (#set! body "function"))
((function_item name: (_) @name body: (_) @body) @function (#not-match? @name "^drop$") (#set! body "procedure"))
(function_item name: (_) @name body: (_) @body) @function
(closure_expression body: (_) @body) @function

(([(expression_statement) (return_expression) (call_expression) (macro_invocation)] @error_exit)
  (#match? @error_exit "^((return )?Err\\(|(panic|unreachable|bail|anyhow::bail)!|(std::)?process::exit\\([^0])"))
((call_expression function: (field_expression field: (_) @_called) arguments: (arguments (closure_expression) @exempt))
  (#match? @_called "^(map_err|ok_or_else|with_context)$") (#set! why "error"))
((impl_item trait: (_) @_trait type: (_) @_type) @exempt (#match? @_trait "(Display|Error)$") (#match? @_type "Error") (#set! why "error"))
(([(expression_statement) (macro_invocation)] @log) (#match? @log "^((log|tracing)::)?(trace|debug|info|warn|error|eprintln|eprint)!"))
[(boolean_literal) (integer_literal) (float_literal) (string_literal) (break_expression) (continue_expression)] @trivial
(([(expression_statement) (return_expression) (call_expression) (identifier)] @trivial)
  (#match? @trivial "^(break|continue|return|(return )?(None|true|false|[0-9]+|Ok\\(\\(\\)\\)|(Self|Default)::default\\(\\)));?$"))

((source_file (function_item name: (_) @_name) @exempt) (#match? @_name "^main$") (#set! why "entry"))
((attribute_item) @exempt (#match? @exempt "^#\\[cfg\\(") (#not-match? @exempt "^#\\[cfg\\((unix|not\\(windows\\)|target_os = .linux.)\\)")
  (#set! why "platform"))
((source_file (inner_attribute_item) @_if) @exempt (#match? @_if "^#!\\[cfg\\(") (#set! why "platform"))
((if_expression condition: (_) @_if) @exempt (#match? @_if "cfg!") (#set! why "platform"))

((binary_expression operator: _ @mutated) (#match? @mutated "[=<>&|]"))
((if_expression condition: [(call_expression) (field_expression) (identifier) (unary_expression)] @mutated) (#set! becomes "!({{code}})"))
(binary_expression operator: _ @mutated)
(compound_assignment_expr operator: _ @mutated)
((expression_statement (call_expression)) @mutated (#set! becomes "if false { {{code}} }"))
(boolean_literal) @mutated
