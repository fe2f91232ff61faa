bottega_layer(bottega_terminal cli/terminal USES bottega_system)
bottega_layer(bottega_report cli/report USES bottega_overview)
bottega_layer(bottega_cli cli SUBFOLDERS agent atdd campaign overview plugin proof setup steering task work
  USES bottega_kit bottega_setup bottega_terminal bottega_report PRIVATE CLI11::CLI11)
# Apart from the rest, since CLI11 is slow to compile and this file seldom changes.
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(bottega main.cpp)
target_link_libraries(bottega PRIVATE bottega_cli)
set_target_properties(bottega PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(bottega bottega_grammars bottega_plugins)
# For the libraries that the tarball carries. Unlike a RUNPATH, an RPATH also finds what those need.
set_target_properties(bottega PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/bottega/libraries")
target_link_options(bottega PRIVATE LINKER:--disable-new-dtags)

set(man_page ${PROJECT_BINARY_DIR}/share/man/man1/bottega.1)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/man/man1)
add_custom_command(OUTPUT ${man_page} COMMAND bottega man > ${man_page}
  DEPENDS bottega ${PROJECT_SOURCE_DIR}/profiles/templates/bottega.1)
add_custom_target(product ALL DEPENDS ${man_page})
