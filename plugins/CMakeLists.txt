set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bottega/plugins)
add_compile_definitions(BOTTEGA_VERSION="${PROJECT_VERSION}")

add_custom_target(bottega_plugins)
foreach(name claude codex command gh local)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  bottega_add_plugin(${name} ${sources})
  add_dependencies(bottega_plugins ${name}_plugin)
endforeach()

target_link_libraries(local_plugin PRIVATE SQLite::SQLite3)
