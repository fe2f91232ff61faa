set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/bottega/plugins)
add_compile_definitions(BOTTEGA_VERSION="${PROJECT_VERSION}")

# What all forges and trackers share.
add_library(bottega_common STATIC common/lock.cpp common/text.cpp)
target_include_directories(bottega_common PUBLIC .)
target_link_libraries(bottega_common PUBLIC Bottega::SDK)

# What the plugins of forges with a REST API share. libcurl is apart, as it is slow to load.
file(GLOB rest_sources CONFIGURE_DEPENDS rest/*.cpp)
list(FILTER rest_sources EXCLUDE REGEX "curl_transport")
add_library(bottega_rest STATIC ${rest_sources})
target_link_libraries(bottega_rest PUBLIC bottega_common)
add_library(bottega_rest_curl STATIC rest/curl_transport.cpp)
target_link_libraries(bottega_rest_curl PUBLIC bottega_rest PRIVATE CURL::libcurl)

# All of `github` and `gh` but the way that a request travels.
file(GLOB github_sources CONFIGURE_DEPENDS github_api/*.cpp)
add_library(bottega_github STATIC ${github_sources})
target_link_libraries(bottega_github PUBLIC bottega_rest)

add_custom_target(bottega_plugins)
foreach(name beads claude codex command gh gitea github local)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  bottega_add_plugin(${name} ${sources})
  add_dependencies(bottega_plugins ${name}_plugin)
endforeach()

add_subdirectory(acp)
add_subdirectory(opencode)
add_dependencies(bottega_plugins acp_plugin opencode_plugin)

target_link_libraries(beads_plugin PRIVATE bottega_common)
target_link_libraries(gitea_plugin PRIVATE bottega_rest_curl)
target_link_libraries(gh_plugin PRIVATE bottega_github)
target_link_libraries(github_plugin PRIVATE bottega_github bottega_rest_curl)
target_link_libraries(local_plugin PRIVATE bottega_common SQLite::SQLite3)
