[
  (interface_declaration) (type_alias_declaration) (ambient_declaration) (function_signature) (enum_declaration)
  (abstract_class_declaration) (import_alias) (module)
] @not_statement
(expression_statement (internal_module)) @not_statement
(ambient_declaration) @comment

((return_statement (_) @mutated) (#not-match? @mutated "^(true|false|undefined)$|[=<>&|?+*/-]") (#set! becomes "undefined as never"))
