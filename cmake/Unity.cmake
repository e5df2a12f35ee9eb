# manyarms_unite(<target>) compiles each folder of a target's sources as one unit. Parsing headers is
# most of a build, so this halves it. The folders within plugins/ or a stage of the runner join
# their parent, but for those of games/. Names in unnamed namespaces must differ within a unit.
function(manyarms_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MANYARMS_UNITE} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    if(NOT folder MATCHES "^runner/games/")
      string(REGEX REPLACE "^(plugins|runner/[^/]+)/.*" "\\1" folder "${folder}")
    endif()
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()
