add_custom_target(manyarms_bundled)

# manyarms_group(<title>) has `manyarms list` show this folder's plugins under that title. It is an
# object of its own, since a macro would spoil the precompiled headers.
function(manyarms_group title)
  string(MAKE_C_IDENTIFIER "group ${title}" target)
  file(CONFIGURE OUTPUT group.cpp CONTENT [[
namespace manyarms::detail {
extern const char* const library_group = "@title@";
}
]])
  add_library(${target} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/group.cpp")
  set(manyarms_group_target ${target} PARENT_SCOPE)
endfunction()

# manyarms_bundle(<name> [<library>...]) builds <name>.cpp as a plugin that ships with manyarms.
function(manyarms_bundle name)
  set(target plugin_${name})
  manyarms_add_plugin(${target} ${name}.cpp)
  target_include_directories(${target} PRIVATE "${manyarms_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE ${ARGN} ${manyarms_group_target}
    $<TARGET_NAME_IF_EXISTS:manyarms_setup>)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O3> -fno-math-errno)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY "${manyarms_BINARY_DIR}/${MANYARMS_PLUGIN_SUBDIR}")
  manyarms_precompile(${target} plugins)
  add_dependencies(manyarms_bundled ${target})
  install(TARGETS ${target} LIBRARY DESTINATION ${MANYARMS_PLUGIN_SUBDIR})
endfunction()
