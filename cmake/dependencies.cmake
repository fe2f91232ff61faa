find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)
pkg_check_modules(git2 REQUIRED libgit2>=1.5)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# Like libgit2, tree-sitter is loaded on first use. Each distribution gives it another file name.
find_path(tree_sitter_include tree_sitter/api.h REQUIRED)
find_library(tree_sitter_file tree-sitter REQUIRED)
execute_process(COMMAND ${CMAKE_OBJDUMP} --private-headers ${tree_sitter_file}
  OUTPUT_VARIABLE tree_sitter_headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "libtree-sitter\\.so[.0-9]*" tree_sitter_soname "${tree_sitter_headers}")
