# Copied beside the program, which finds them relative to itself.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM files CMakeLists.txt)
foreach(file IN LISTS files)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/bottega/profiles/${file} COPYONLY)
endforeach()
