# cpack runs this before it packs. The tarball gets the libraries whose names differ between systems,
# each with its licence. One that the system's libcurl also uses, such as nettle, must stay the
# system's: an older copy would break it.
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()

set(prefix ${CPACK_TEMPORARY_DIRECTORY})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/bin/bottega LIBRARIES ${CPACK_BOTTEGA_LIBGIT2}
  RESOLVED_DEPENDENCIES_VAR libraries)
list(FILTER libraries INCLUDE REGEX
  "/lib(cmark-gfm|fmt|http_parser|llhttp|mbed[a-z0-9]+|pugixml|spdlog|utf8proc)\\.so")

file(MAKE_DIRECTORY ${prefix}/lib/bottega/libraries ${prefix}/share/doc/bottega/libraries)
foreach(library IN LISTS libraries CPACK_BOTTEGA_LIBGIT2 CPACK_BOTTEGA_TREE_SITTER)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} file)
  file(COPY_FILE ${file} ${prefix}/lib/bottega/libraries/${name})
  execute_process(COMMAND dpkg-query --search ${file} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package ${owner})
  file(COPY_FILE /usr/share/doc/${package}/copyright ${prefix}/share/doc/bottega/libraries/${package})
endforeach()
