# Builds with bottega, and also by itself against the installed SDK, as anyone's plugin does.
cmake_minimum_required(VERSION 3.25)
project(bottega_opencode LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(BottegaSDK REQUIRED)
  add_compile_definitions(BOTTEGA_VERSION="${BottegaSDK_VERSION}")
endif()

bottega_add_plugin(opencode catalog.cpp endpoint.cpp launch.cpp plugin.cpp rules.cpp stream.cpp)
