(comment) @comment

([(program (_) @statement) (compound_statement (_) @statement) (subshell (_) @statement) (do_group (_) @statement)])
([(if_statement (_) @statement) (elif_clause (_) @statement) (else_clause (_) @statement) (case_item (_) @statement)])
(if_statement condition: (_) @not_statement)
(case_item value: (_) @not_statement)
[(function_definition) (elif_clause) (else_clause)] @not_statement
; The probe keeps $?, but not the other things that a shell remembers of the last command.
((program) @unmeasurable (#match? @unmeasurable "PIPESTATUS"))

((function_definition name: (_) @name body: (compound_statement) @body) @function
  (#not-match? @name "usage|help|clean") (#set! body "function"))
(function_definition name: (_) @name body: (_) @body) @function

((command) @error_exit (#match? @error_exit "^((exit|return) +[^0 ]|(die|fail|fatal|abort|usage)\\b)"))
((redirected_statement) @log (#match? @log "^(echo|printf|cat)\\b.*>&2"))
((command) @log (#match? @log "^(log|warn|debug)[a-z_]*\\b"))
((command) @trivial (#match? @trivial "^(:|true|break|continue|(return|exit)( 0)?)$"))

((if_statement condition: (_) @_if) @exempt (#match? @_if "uname|OSTYPE") (#set! why "platform"))
((case_statement value: (_) @_if) @exempt (#match? @_if "uname|OSTYPE") (#set! why "platform"))
((if_statement condition: (_) @_if) @exempt (#match? @_if "BASH_SOURCE") (#set! why "entry"))

; No command is taken out, since the next one may rely on it to be harmless, as `rm` does on `cd`.
(test_operator) @mutated
(binary_expression operator: _ @mutated)
