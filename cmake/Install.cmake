# The layout is the same under every prefix, since the program and the library find the bundled
# plugins by their own place.
set(package_dir lib/cmake/manyarms)

install(TARGETS manyarms_cli manyarms_program RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS manyarms_plugin manyarms_library EXPORT manyarms
  LIBRARY DESTINATION lib INCLUDES DESTINATION include)
set_target_properties(manyarms_program manyarms_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(DIRECTORY core/include/ plugins/include/ runner/embedding/include/ DESTINATION include)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share" DESTINATION .)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/manyarms)
install(DIRECTORY docs examples DESTINATION share/doc/manyarms
  PATTERN "*.py" EXCLUDE PATTERN build EXCLUDE)

# The build tree is a package too, for those who never install.
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/${package_dir}/manyarms-config-version.cmake"
  COMPATIBILITY AnyNewerVersion)
foreach(file manyarms-config.cmake ManyarmsAddPlugin.cmake exports.map)
  configure_file(plugins/cmake/${file} ${package_dir}/${file} COPYONLY)
endforeach()
export(EXPORT manyarms NAMESPACE manyarms:: FILE ${package_dir}/manyarms-targets.cmake)

install(DIRECTORY "${PROJECT_BINARY_DIR}/${package_dir}/" DESTINATION ${package_dir}
  PATTERN "manyarms-targets*" EXCLUDE)
install(EXPORT manyarms NAMESPACE manyarms:: DESTINATION ${package_dir} FILE manyarms-targets.cmake)
