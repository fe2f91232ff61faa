# bottega_add_plugin(NAME SOURCES...) builds NAME.so as the target NAME_plugin.
# The library exports the entry symbol and nothing else.
function(bottega_add_plugin name)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
  add_library(${name}_plugin MODULE ${ARGN})
  if(CMAKE_CXX_COMPILER_LOADED)
    target_link_libraries(${name}_plugin PRIVATE Bottega::SDK)
  else()
    target_link_libraries(${name}_plugin PRIVATE Bottega::ABI)
  endif()
  # -Xlinker, because -Wl would split a path at its commas.
  target_link_options(${name}_plugin PRIVATE
    "SHELL:-Xlinker \"--version-script=${exports}\"" "LINKER:--gc-sections")
  set_target_properties(${name}_plugin PROPERTIES OUTPUT_NAME ${name} PREFIX "" LINK_DEPENDS ${exports})
endfunction()
