# plugin.h alone, for plugins in C.
add_library(bottega_abi INTERFACE)
add_library(Bottega::ABI ALIAS bottega_abi)
set_target_properties(bottega_abi PROPERTIES EXPORT_NAME ABI)
target_include_directories(bottega_abi INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

add_library(bottega_sdk STATIC src/boost_json.cpp)
add_library(Bottega::SDK ALIAS bottega_sdk)
set_target_properties(bottega_sdk PROPERTIES EXPORT_NAME SDK)
target_link_libraries(bottega_sdk PUBLIC bottega_abi Boost::headers)
target_compile_features(bottega_sdk PUBLIC cxx_std_20)
if(BOTTEGA_SANITIZE)
  # A program that the tests build against the installed library needs the sanitizers' runtime too.
  target_link_options(bottega_sdk INTERFACE -fsanitize=address,undefined)
endif()

include(cmake/BottegaPlugin.cmake)

# What `plugin new` writes. Copied beside the program, which finds it relative to itself.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/template template/*)
foreach(file IN LISTS files)
  configure_file(template/${file} ${PROJECT_BINARY_DIR}/share/bottega/plugin-template/${file} COPYONLY)
endforeach()
