# Builds each grammar that a language in profiles/languages names, as lib/bottega/grammars/NAME.so.
set(BOTTEGA_GRAMMAR_SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/node_modules CACHE PATH
  "A folder that holds tree-sitter-python and the other packages in grammars/package.json")
# Generated code gets none of the project's warnings or sanitizers, and is not linted.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-w;-O1;-g0" LINK_OPTIONS "")
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
set(CMAKE_UNITY_BUILD OFF)
add_custom_target(bottega_grammars)

file(GLOB languages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/profiles/languages/*/language.json)
foreach(language IN LISTS languages)
  file(READ ${language} text)
  string(JSON folder GET "${text}" grammar)
  string(REGEX MATCH "^[^/]+" package ${folder})
  string(REGEX REPLACE "^.*(/|tree-sitter-)" "" name ${folder})
  set(sources ${BOTTEGA_GRAMMAR_SOURCES}/${folder}/src)
  if(NOT EXISTS ${sources}/parser.c)
    message(FATAL_ERROR "${sources}/parser.c is missing. Run ./dev build, or set BOTTEGA_GRAMMAR_SOURCES.")
  endif()
  file(GLOB files ${sources}/*.c)
  add_library(grammar_${name} MODULE ${files})
  target_include_directories(grammar_${name} PRIVATE ${sources})
  set_target_properties(grammar_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bottega/grammars)
  add_dependencies(bottega_grammars grammar_${name})
  install(TARGETS grammar_${name} LIBRARY DESTINATION lib/bottega/grammars)
  install(FILES ${BOTTEGA_GRAMMAR_SOURCES}/${package}/LICENSE
    DESTINATION share/doc/bottega/grammars RENAME ${package})
endforeach()
