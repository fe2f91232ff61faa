cmake_minimum_required(VERSION 3.25)
project(bottega VERSION 0.2.0 LANGUAGES C CXX)

option(BOTTEGA_TESTS "Build the tests" OFF)
option(BOTTEGA_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(BOTTEGA_RACES "Build with ThreadSanitizer" OFF)
option(BOTTEGA_FUZZ "Make programs of the fuzz targets; needs Clang" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(core)
add_subdirectory(cli)
add_subdirectory(profiles)
include(cmake/install.cmake)
include(cmake/package.cmake)

if(BOTTEGA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
