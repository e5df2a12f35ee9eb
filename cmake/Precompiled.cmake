# manyarms_precompile(<target> <group>) compiles the common library headers once for all targets of
# a group: plugins, runner or tests. The first target builds them, so the others must have its flags
# and macros. That hides a missing #include, which `./dev alone` finds.
function(manyarms_precompile target group)
  if(NOT MANYARMS_PRECOMPILE)
    return()
  endif()
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "") # It differs for each library.
  get_property(first GLOBAL PROPERTY manyarms_precompiled_${group})
  if(first)
    target_precompile_headers(${target} REUSE_FROM ${first})
    return()
  endif()
  set_property(GLOBAL PROPERTY manyarms_precompiled_${group} ${target})

  set(standard <algorithm> <array> <cmath> <deque> <functional> <map> <memory> <optional> <span>
               <string> <vector>)
  set(plugins <manyarms/plugin.hpp> <manyarms/kl_index_policy.hpp>
              "${manyarms_BINARY_DIR}/shared_setup.hpp")
  set(runner <chrono> <filesystem> <fstream> <set> <variant> <fmt/format.h>)
  set(tests ${runner} <doctest/doctest.h> <nlohmann/json.hpp>)
  target_precompile_headers(${target} PRIVATE ${standard} ${${group}})
endfunction()

if(NOT MANYARMS_PRECOMPILE)
  return()
endif()

# This target has no macro that another of its group lacks.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(manyarms_runner_headers STATIC "${PROJECT_BINARY_DIR}/empty.cpp")
target_link_libraries(manyarms_runner_headers PRIVATE fmt::fmt)
manyarms_precompile(manyarms_runner_headers runner)

# These classes are a third of a small plugin's build. So the bundled plugins link one build of them,
# where a user's plugin has its own.
add_library(manyarms_setup STATIC)
set(declarations "")
foreach(class BasicHostSetup BasicLazySelection)
  set(instantiation "template class manyarms::detail::${class}<>;\n")
  string(APPEND declarations "extern ${instantiation}")
  file(CONFIGURE OUTPUT shared_${class}.cpp CONTENT "${instantiation}")
  target_sources(manyarms_setup PRIVATE "${PROJECT_BINARY_DIR}/shared_${class}.cpp")
endforeach()
file(CONFIGURE OUTPUT shared_setup.hpp CONTENT "${declarations}")
target_link_libraries(manyarms_setup PRIVATE manyarms::plugin)
target_compile_options(manyarms_setup PRIVATE $<$<CONFIG:Release>:-O3> -fno-math-errno -fno-plt)
manyarms_precompile(manyarms_setup plugins)
