find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

# Their static libraries and their programs share precompiled headers, so they have the same flags.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support EXCLUDE REGEX "/(main|paths)\\.cpp$")
add_library(test_main STATIC support/main.cpp support/paths.cpp)
target_link_libraries(test_main PUBLIC manyarms_core doctest::doctest nlohmann_json::nlohmann_json)
set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS
  MANYARMS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" MANYARMS_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
manyarms_precompile(test_main tests)
set_property(SOURCE support/main.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)

add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC test_main manyarms_runner rapidcheck)
manyarms_unite(test_support)
manyarms_precompile(test_support tests)

# Tests spend their time in the code under test, so their own is compiled quickly.
set(quickly -O0 -Wno-conversion)
target_compile_options(test_main PRIVATE ${quickly})
target_compile_options(test_support PRIVATE ${quickly})

# manyarms_fixture(<name> <source>...) builds a plugin for tests, as fixtures/<name>.so.
add_custom_target(test_fixtures)
function(manyarms_fixture name)
  manyarms_add_plugin(fixture_${name} ${ARGN})
  set_target_properties(fixture_${name} PROPERTIES OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY "${manyarms_BINARY_DIR}/fixtures")
  target_compile_options(fixture_${name} PRIVATE ${quickly})
  add_dependencies(test_fixtures fixture_${name})
endfunction()

# Tests that simulate much would take minutes under a sanitizer, and run no code that others don't.
if(MANYARMS_SANITIZE)
  set(selection --test-suite-exclude=statistical)
endif()

# Each top folder of *_test.cpp files is one program, such as test_policies, compiled as one unit.
# CTest runs it once for each folder within: policies/kl/ is the test policies_kl.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "^([^/]+)/.*" "test_\\1" program "${source}")
  if(NOT TARGET ${program})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE test_support)
    target_compile_options(${program} PRIVATE ${quickly})
    manyarms_precompile(${program} tests)
    set_target_properties(${program} PROPERTIES UNITY_BUILD ${MANYARMS_UNITE} UNITY_BUILD_BATCH_SIZE 0
      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  target_sources(${program} PRIVATE ${source})

  cmake_path(GET source PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER "${folder}" test)
  if(NOT TEST ${test})
    add_test(NAME ${test} COMMAND ${program} "--source-file=*/tests/${folder}/*" ${selection})
    set_tests_properties(${test} PROPERTIES TIMEOUT 600 FAIL_REGULAR_EXPRESSION "test cases: +0 ")
  endif()
endforeach()

# Fixtures, benchmarks and other folders with a build of their own.
file(GLOB others CONFIGURE_DEPENDS */CMakeLists.txt fixtures/*/CMakeLists.txt)
foreach(other IN LISTS others)
  cmake_path(GET other PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
# No test runs these. `./dev lint` builds them, so that they keep up with the code.
set_property(DIRECTORY benchmarks PROPERTY EXCLUDE_FROM_ALL ON)
set_property(DIRECTORY fuzz PROPERTY EXCLUDE_FROM_ALL ON)

# A new tree has no timings, so these start first, and short tests fill the end.
set_tests_properties(runner_long_runs policies_all plugins runner_cli PROPERTIES COST 20)

# So that this suite alone can be built under ThreadSanitizer.
set_property(TARGET test_threads PROPERTY LINK_LIBRARIES test_main manyarms_engine)
add_dependencies(test_threads plugin_kl_ucb plugin_sparse_kl_ucb plugin_bernoulli plugin_gaussian)

add_test(NAME catalogue_is_current WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND sh -c
  "python3 docs/catalogue.py \"$0\" | diff docs/catalogue.md - || ! echo 'Run ./dev docs'"
  $<TARGET_FILE:manyarms_cli>)
