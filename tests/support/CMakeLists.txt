# crash_sweep.py looks for it in the folder above the program's. It is not what is under test, and it
# is loaded before a sanitizer's runtime, so it is built without one.
add_library(crash_shim MODULE crash_shim.c)
set_target_properties(crash_shim PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(crash_shim PRIVATE -fno-sanitize=all)
target_link_options(crash_shim PRIVATE -fno-sanitize=all)
target_link_libraries(crash_shim PRIVATE ${CMAKE_DL_LIBS})

add_library(marking MODULE marking_plugin.c)
target_include_directories(marking PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)
set_target_properties(marking PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_library(sanitizer_options OBJECT EXCLUDE_FROM_ALL sanitizer_options.c)
target_compile_definitions(sanitizer_options PRIVATE REPORTS="${PROJECT_BINARY_DIR}/reports")
target_compile_options(sanitizer_options PRIVATE -fno-sanitize=all)

add_executable(plugin_driver plugin_driver.cpp)
target_compile_options(plugin_driver PRIVATE -O0)
target_link_libraries(plugin_driver PRIVATE bottega_host)

add_executable(probe_every_statement probe_every_statement.cpp)
target_compile_options(probe_every_statement PRIVATE -O0)
target_link_libraries(probe_every_statement PRIVATE bottega_source)

add_executable(skipping_bottega skipping_bottega.cpp)
target_link_libraries(skipping_bottega PRIVATE bottega_cli)
add_dependencies(skipping_bottega bottega)

set_target_properties(plugin_driver probe_every_statement skipping_bottega PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
if(BOTTEGA_SANITIZE OR BOTTEGA_RACES)
  target_link_libraries(plugin_driver PRIVATE sanitizer_options)
  target_link_libraries(skipping_bottega PRIVATE sanitizer_options)
endif()
