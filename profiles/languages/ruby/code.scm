(comment) @comment

([(program (_) @statement) (body_statement (_) @statement) (block_body (_) @statement) (then (_) @statement)])
([(else (_) @statement) (do (_) @statement) (begin (_) @statement) (ensure (_) @statement)])
((if_modifier body: (_) @statement) (#set! placement "around"))
((unless_modifier body: (_) @statement) (#set! placement "around"))
((method "=" body: (_) @statement) (#set! placement "around"))
[
  (method) (singleton_method) (class) (singleton_class) (module) (rescue) (else) (ensure) (heredoc_body) (empty_statement)
  (uninterpreted) (begin_block)
] @not_statement
; A constant is data. Build scripts also read some, such as a version, from the source text.
(assignment left: (constant) right: [(string) (integer) (float) (simple_symbol) (call receiver: (string))]) @not_statement

((method name: (_) @name body: (body_statement) @body) @function (#not-match? @name "^(inspect|hash)$") (#set! body "method"))
((singleton_method name: (_) @name body: (body_statement) @body) @function (#set! body "method"))
(method name: (_) @name body: (_) @body) @function
(singleton_method name: (_) @name body: (_) @body) @function

(([(call) (identifier)] @error_exit) (#match? @error_exit "^((raise|fail|abort)\\b|exit[ (]+[^0t])"))
((call) @log (#match? @log "^(warn\\b|[@A-Za-z_.]*[Ll]ogger\\.(debug|info|warn|error|fatal)|(\\$stderr|STDERR)\\.)"))
[(nil) (true) (false) (integer) (simple_symbol) (self) (break) (next)] @trivial
(([(return) (string) (array) (hash)] @trivial) (#match? @trivial "^(return|(return )?(nil|true|false|-?[0-9.]+|\"[^\"#]*\"|'[^']*'|\\[\\]|\\{\\}))$"))

(([(if condition: (_) @_if) (if_modifier condition: (_) @_if)] @exempt) (#match? @_if "__FILE__ *==|== *__FILE__") (#set! why "entry"))
(([(if condition: (_) @_if) (unless condition: (_) @_if) (if_modifier condition: (_) @_if) (unless_modifier condition: (_) @_if)] @exempt)
  (#match? @_if "RUBY_(PLATFORM|ENGINE|VERSION)|RbConfig|win_platform|windows\\?|method_defined\\?|^!?defined\\?") (#set! why "platform"))
((rescue exceptions: (_) @_error) @exempt (#match? @_error "LoadError") (#set! why "platform"))

((binary operator: _ @mutated) (#match? @mutated "[=<>&|]"))
([(if condition: (_) @mutated) (unless condition: (_) @mutated) (if_modifier condition: (_) @mutated) (unless_modifier condition: (_) @mutated)]
  (#set! becomes "!({{code}})"))
(binary operator: _ @mutated)
(operator_assignment operator: _ @mutated)
[(true) (false)] @mutated
((method body: (body_statement (call !block) @mutated)) (#set! becomes "nil"))
((assignment right: (_) @mutated) (#not-match? @mutated "^<<") (#set! becomes "nil"))
