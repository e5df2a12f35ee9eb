# The host's side of the boundary.
add_library(manyarms_loader STATIC binding.cpp elf.cpp host.cpp kinds.cpp library.cpp loaded.cpp
                                   plugin.cpp registry.cpp reward_range.cpp spec_formulas.cpp)
target_compile_definitions(manyarms_loader PRIVATE BOOST_DLL_USE_STD_FS
  MANYARMS_PLUGIN_SUBDIR="${MANYARMS_PLUGIN_SUBDIR}")
target_link_libraries(manyarms_loader PUBLIC manyarms_core manyarms_plugin
                                      PRIVATE Boost::headers ${CMAKE_DL_LIBS})
include(python/bridge.cmake)
manyarms_unite(manyarms_loader)
manyarms_precompile(manyarms_loader runner)
