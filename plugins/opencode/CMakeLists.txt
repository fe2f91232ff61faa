# Builds with bottega, and also by itself against the installed SDK, as anyone's plugin does.
cmake_minimum_required(VERSION 3.25)
project(bottega_opencode LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(BottegaSDK REQUIRED)
  add_compile_definitions(BOTTEGA_VERSION="${BottegaSDK_VERSION}")
endif()

bottega_add_plugin(opencode
  catalog.cpp config.cpp endpoint.cpp keys.cpp launch.cpp plugin.cpp project.cpp rules.cpp stream.cpp)
