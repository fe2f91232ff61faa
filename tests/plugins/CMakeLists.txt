# Plugins for the tests to load. What faulty.c does wrong on purpose is no matter for a sanitizer.
foreach(name faulty tap)
  add_library(${name} MODULE ${name}.c)
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(${name} PRIVATE -O0 -fno-sanitize=all)
  target_link_libraries(${name} PRIVATE Bottega::ABI ${CMAKE_DL_LIBS})
endforeach()

# The tests build these as an author would. This puts them in the compile database, for clang-tidy.
file(GLOB templates ${PROJECT_SOURCE_DIR}/sdk/template/*/plugin.cpp)
add_library(authors_plugins OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/sdk/examples/plain.c ${templates})
set_target_properties(authors_plugins PROPERTIES UNITY_BUILD OFF)
target_include_directories(authors_plugins PRIVATE ${PROJECT_SOURCE_DIR}/sdk/template/service)
target_link_libraries(authors_plugins PRIVATE Bottega::SDK)
