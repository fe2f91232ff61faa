# The program finds its plugins and data relative to itself, and so do the CMake package and the
# pkg-config file. The layout is therefore fixed, and an installed prefix can be moved.
include(CMakePackageConfigHelpers)
set(package lib/cmake/BottegaSDK)

install(TARGETS bottega bottega_abi bottega_sdk EXPORT BottegaSDKTargets
  RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
get_target_property(plugins bottega_plugins MANUALLY_ADDED_DEPENDENCIES)
install(TARGETS ${plugins} LIBRARY DESTINATION lib/bottega/plugins)
install(TARGETS acp_bridge RUNTIME DESTINATION lib/bottega)
install(DIRECTORY profiles DESTINATION share/bottega USE_SOURCE_PERMISSIONS
  REGEX "profiles/CMakeLists\\.txt$" EXCLUDE)
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md DESTINATION share/doc/bottega)
install(DIRECTORY docs DESTINATION share/doc/bottega)
# The manual links into these folders, as they lie beside it in the source.
foreach(folder profiles sdk)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/package)
  file(CREATE_LINK ../../bottega/${folder} ${PROJECT_BINARY_DIR}/package/${folder} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/package/${folder} DESTINATION share/doc/bottega)
endforeach()
install(FILES LICENSE DESTINATION share/doc/bottega RENAME copyright)
install(DIRECTORY schemas DESTINATION share/bottega)
install(FILES ${PROJECT_BINARY_DIR}/share/man/man1/bottega.1 DESTINATION share/man/man1)
install(FILES profiles/completions/bottega.bash DESTINATION share/bash-completion/completions RENAME bottega)
install(FILES profiles/completions/bottega.fish DESTINATION share/fish/vendor_completions.d)
# Debian's zsh looks in the first under /usr, and in the second under /usr/local.
install(FILES profiles/completions/bottega.zsh DESTINATION share/zsh/vendor-completions RENAME _bottega)
install(FILES profiles/completions/bottega.zsh DESTINATION share/zsh/site-functions RENAME _bottega)

install(DIRECTORY sdk/include/ DESTINATION include)
install(DIRECTORY sdk/schemas DESTINATION share/bottega)
install(DIRECTORY sdk/examples sdk/src DESTINATION share/bottega/sdk)
install(DIRECTORY sdk/template/ DESTINATION share/bottega/plugin-template)
install(EXPORT BottegaSDKTargets NAMESPACE Bottega:: DESTINATION ${package})
configure_file(sdk/cmake/BottegaSDKConfig.cmake.in package/BottegaSDKConfig.cmake @ONLY)
write_basic_package_version_file(package/BottegaSDKConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES sdk/cmake/BottegaPlugin.cmake sdk/cmake/plugin.map
  ${PROJECT_BINARY_DIR}/package/BottegaSDKConfig.cmake
  ${PROJECT_BINARY_DIR}/package/BottegaSDKConfigVersion.cmake
  DESTINATION ${package})
configure_file(sdk/cmake/bottega-sdk.pc.in package/bottega-sdk.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/bottega-sdk.pc DESTINATION lib/pkgconfig)
