find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
# The system's own comes first, as it is the one that has the system's packages.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# One binary, unoptimized: compiling is most of what these tests cost.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp core/*.cpp plugins/*.cpp sdk/*.cpp support/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(plugin_driver|probe_every_statement|skipping_bottega)\\.cpp$")
add_executable(bottega_tests ${sources})
target_compile_options(bottega_tests PRIVATE -O0)
target_compile_definitions(bottega_tests PRIVATE
  BOTTEGA_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BOTTEGA_BUILD_DIR="${PROJECT_BINARY_DIR}"
  BOTTEGA_NM="${CMAKE_NM}")
target_include_directories(bottega_tests PRIVATE .)
target_link_libraries(bottega_tests PRIVATE bottega_setup bottega_terminal GTest::gmock rapidcheck
  PkgConfig::cmark)
add_dependencies(bottega_tests bottega)
add_test(NAME unit COMMAND bottega_tests --gtest_brief=1)
set_tests_properties(unit PROPERTIES LABELS "unit;quick" COST 100)

if(BOTTEGA_SANITIZE OR BOTTEGA_RACES)
  target_link_libraries(bottega PRIVATE sanitizer_options)
  target_link_libraries(bottega_tests PRIVATE sanitizer_options)
endif()

add_test(NAME plugin_header_is_c99
  COMMAND ${CMAKE_C_COMPILER} -std=c99 -pedantic -Wall -Wextra -Werror -fsyntax-only -x c
          ${PROJECT_SOURCE_DIR}/sdk/include/bottega/plugin.h)

# Each Python module drives the built program from outside. Its labels are "end-to-end" and its folders.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end end_to_end/test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  cmake_path(GET module PARENT_PATH folder)
  string(REPLACE "/" ";" labels end-to-end/${folder})
  string(REPLACE "/" "." package end_to_end/${folder})
  add_test(NAME ${name}
    COMMAND Python3::Interpreter -B -m unittest --verbose ${package}.${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT BOTTEGA=$<TARGET_FILE:bottega> TIMEOUT 1200 LABELS "${labels}")
endforeach()
# `./dev test --quick` runs these. Between them they take a task, a story and a campaign to a pull request.
set_property(TEST test_demo test_review test_guard APPEND PROPERTY LABELS quick)
add_custom_target(quick_tests DEPENDS bottega_tests product)
# The longest start first, so that none of them is left to run alone at the end.
set_tests_properties(test_real_opencode test_campaign_sweep test_false_passes test_runners test_real_beads
  test_real_gitea test_sdk test_batches test_findings PROPERTIES COST 100)

add_subdirectory(benchmarks)
add_subdirectory(fuzz)
add_subdirectory(plugins)
add_subdirectory(support)
