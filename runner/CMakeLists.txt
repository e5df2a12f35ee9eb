# manyarms_stages(<target> <folder>...) builds those folders as a library.
function(manyarms_stages target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/run/mpi/[^/]*$")
  target_sources(${target} PRIVATE ${sources})
  manyarms_unite(${target})
  manyarms_precompile(${target} runner)
endfunction()

# All that it takes to run games, which is all that ThreadSanitizer has to build.
add_library(manyarms_engine STATIC)
manyarms_stages(manyarms_engine base results statistics input experiment document run games)
target_compile_definitions(manyarms_engine PRIVATE MANYARMS_VERSION="${PROJECT_VERSION}")
target_link_libraries(manyarms_engine
  PUBLIC manyarms_loader Boost::headers nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE tomlplusplus::tomlplusplus SQLiteCpp SQLite::SQLite3 PkgConfig::xxhash "${CSV_LIBRARY}"
          "${UTF8PROC_LIBRARY}" ZLIB::ZLIB Eigen3::Eigen)

# The rest, on which the three fronts stand.
add_library(manyarms_runner STATIC)
manyarms_stages(manyarms_runner advice authoring)
target_link_libraries(manyarms_runner PUBLIC manyarms_engine PRIVATE Eigen3::Eigen)

include(document/assets.cmake)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER commands EXCLUDE REGEX "/start\\.cpp$")
add_library(manyarms_program SHARED ${commands})
set_target_properties(manyarms_program PROPERTIES DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_link_libraries(manyarms_program PRIVATE manyarms_runner Boost::program_options)
target_link_options(manyarms_program PRIVATE "LINKER:-z,defs"
  "SHELL:-Xlinker \"--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cli/exports.map\"")
manyarms_unite(manyarms_program)
manyarms_precompile(manyarms_program runner)
# The tool that writes the manuals links all the rest.
set_property(SOURCE cli/main.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(manyarms_cli cli/start.cpp)
# CMake pads a build tree's own search path with an empty entry, which means the working directory.
set_target_properties(manyarms_cli PROPERTIES OUTPUT_NAME manyarms BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/../lib")
target_link_libraries(manyarms_cli PRIVATE manyarms_program)

include(run/mpi/module.cmake)

# All that installs.
add_custom_target(manyarms_product)
add_dependencies(manyarms_product manyarms_cli manyarms_bundled)
if(TARGET manyarms_mpi)
  add_dependencies(manyarms_product manyarms_mpi)
endif()
