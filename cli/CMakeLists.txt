bottega_layer(bottega_cli cli USES bottega_kit bottega_setup PRIVATE CLI11::CLI11)
# Apart from the rest, since CLI11 is slow to compile and this file seldom changes.
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(bottega main.cpp)
target_link_libraries(bottega PRIVATE bottega_cli)
set_target_properties(bottega PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(bottega bottega_plugins)
