# What the package's `Policy` calls through ctypes. It lies in lib/, where it finds the plugins.
add_library(manyarms_online MODULE online.cpp)
set_target_properties(manyarms_online PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib" INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(manyarms_online PRIVATE manyarms_runner)
target_link_options(manyarms_online PRIVATE "LINKER:-z,defs" "LINKER:--as-needed"
  "SHELL:-Xlinker \"--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map\"")
manyarms_precompile(manyarms_online runner)
add_dependencies(manyarms_product manyarms_online)

# Only the wheel has it: see setup.py.
install(TARGETS manyarms_online LIBRARY DESTINATION lib COMPONENT wheel EXCLUDE_FROM_ALL)
