add_executable(bench_agent EXCLUDE_FROM_ALL agent.cpp)
# Loading libstdc++ would cost more than all else that it does.
target_link_options(bench_agent PRIVATE -static)

add_executable(bare_parse EXCLUDE_FROM_ALL bare_parse.cpp)
target_link_libraries(bare_parse PRIVATE Bottega::SDK)

set_target_properties(bench_agent bare_parse PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_custom_target(benchmarks DEPENDS bottega bench_agent bare_parse)
