set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME bottega-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The bottega developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "takes a request to a pull request with coding agents")
set(CPACK_PACKAGE_DESCRIPTION "bottega runs Claude Code, Codex or another agent as planner, implementer, reviewer
and judge in a git worktree, and does the git and forge work itself.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The libraries are read from the program and its plugins, but for the two that are loaded later.
string(REGEX MATCH "^[0-9]+\\.[0-9]+" git2_series "${git2_VERSION}")
string(REPLACE ".so." "" tree_sitter_package ${tree_sitter_soname})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.39), libgit2-${git2_series}, ${tree_sitter_package}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gh, slurm-client, libboost-dev (>= 1.81) | libboost1.81-dev")

cmake_path(GET tree_sitter_file PARENT_PATH tree_sitter_folder)
find_file(CPACK_BOTTEGA_LIBGIT2 libgit2.so.${git2_series} HINTS ${git2_LIBDIR})
find_file(CPACK_BOTTEGA_TREE_SITTER ${tree_sitter_soname} HINTS ${tree_sitter_folder})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/bundle_libraries.cmake)
include(CPack)
