((for_range_loop body: (_) @statement) (#set! placement "braced"))
[(using_declaration) (alias_declaration) (static_assert_declaration) (namespace_alias_definition) (class_specifier)] @not_statement
((function_definition (type_qualifier) @_word) @unmeasurable (#match? @_word "^const(expr|eval)$"))
((declaration (type_qualifier) @_word) @unmeasurable (#match? @_word "^const(expr|init)$"))

((function_definition type: [(qualified_identifier) (template_type)] declarator: (function_declarator declarator: (_) @name) body: (compound_statement) @body) @function
  (#set! body "object"))
(lambda_expression body: (_) @body) @function

(throw_statement) @error_exit
((if_statement "constexpr") @exempt (#set! why "platform"))
