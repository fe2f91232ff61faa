# Builds with bottega, and also by itself against the installed SDK, as anyone's plugin does.
cmake_minimum_required(VERSION 3.25)
project(bottega_acp LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(BottegaSDK REQUIRED)
  add_compile_definitions(BOTTEGA_VERSION="${BottegaSDK_VERSION}")
endif()

bottega_add_plugin(acp copilot.cpp gemini.cpp known_agents.cpp launch.cpp plugin.cpp stream.cpp)

add_executable(acp_bridge bridge/agent_process.cpp bridge/client.cpp bridge/consent.cpp bridge/main.cpp)
target_link_libraries(acp_bridge PRIVATE Bottega::SDK)
set_target_properties(acp_bridge PROPERTIES
  OUTPUT_NAME acp-bridge RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/bottega)
add_dependencies(acp_plugin acp_bridge)
