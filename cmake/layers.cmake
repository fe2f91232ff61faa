# Makes the source folder `folder`, with its SUBFOLDERS, a static library.
#
# Its headers are reached through an include root that holds this folder alone, so a file that
# includes a folder which its target does not name in USES fails to compile.
function(bottega_layer target folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "USES;PRIVATE;SUBFOLDERS")
  set(source_dir ${PROJECT_SOURCE_DIR}/${folder})
  set(include_root ${PROJECT_BINARY_DIR}/layers/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${include_root}/${parent})
  file(CREATE_LINK ${source_dir} ${include_root}/${folder} SYMBOLIC)

  list(TRANSFORM layer_SUBFOLDERS REPLACE ".+" "${source_dir}/\\0/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${source_dir}/*.cpp ${layer_SUBFOLDERS})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${include_root})
  target_link_libraries(${target} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
endfunction()
