# The runner as a shared library that exports only <manyarms/api.hpp>. Programs are built against
# its structs, `Problem` among them, so raise SOVERSION whenever one of those changes.
add_library(manyarms_library SHARED src/api.cpp)
add_library(manyarms::manyarms ALIAS manyarms_library)
set_target_properties(manyarms_library PROPERTIES OUTPUT_NAME manyarms EXPORT_NAME manyarms
  SOVERSION 2
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_include_directories(manyarms_library PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(manyarms_library PUBLIC manyarms_plugin PRIVATE manyarms_runner)
target_link_options(manyarms_library PRIVATE
  "SHELL:-Xlinker \"--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map\"" "LINKER:-z,defs")
manyarms_precompile(manyarms_library runner)
add_dependencies(manyarms_product manyarms_library)
