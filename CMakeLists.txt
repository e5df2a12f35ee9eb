cmake_minimum_required(VERSION 3.25)
project(manyarms VERSION 2.0.0 DESCRIPTION "Compare multi-armed bandit policies" LANGUAGES C CXX)

option(MANYARMS_BUILD_RUNNER "Build the program, the library and the bundled plugins"
       ${PROJECT_IS_TOP_LEVEL})
option(MANYARMS_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MANYARMS_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
option(MANYARMS_PRECOMPILE "Precompile the common headers" ON)
option(MANYARMS_UNITE "Compile each folder as one unit" ON)
set(MANYARMS_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

# This is all that a plugin needs. It has no dependency, and nothing to compile.
include(cmake/PluginHeaders.cmake)
include(plugins/cmake/ManyarmsAddPlugin.cmake)
if(NOT MANYARMS_BUILD_RUNNER)
  return()
endif()

include(cmake/BuildSettings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/BundledPlugins.cmake)
include(cmake/Unity.cmake)
include(cmake/Precompiled.cmake)

add_subdirectory(core)
add_subdirectory(plugins)
add_subdirectory(policies)
add_subdirectory(arms)
add_subdirectory(runner)
add_subdirectory(runner/embedding)
add_subdirectory(runner/python)
include(cmake/Templates.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Manuals.cmake)
  include(cmake/Install.cmake)
  include(cmake/DebianPackage.cmake)
endif()

if(MANYARMS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
