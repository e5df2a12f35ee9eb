# The headers in include/ are for plugin authors, and need only the standard library. The files
# beside this one are the host's.
add_library(manyarms_core STATIC evaluator.cpp formula.cpp lanes.cpp numbers.cpp row_loops.cpp spec.cpp
  sprint.cpp streams.cpp text.cpp)
target_include_directories(manyarms_core PUBLIC include "${PROJECT_SOURCE_DIR}")
target_include_directories(manyarms_core SYSTEM PRIVATE "${RANDOM123_INCLUDE_DIR}")
target_link_libraries(manyarms_core PUBLIC fmt::fmt PkgConfig::highway PRIVATE Boost::headers)
manyarms_unite(manyarms_core)
# Highway includes these again for each instruction set.
set_property(SOURCE lanes.cpp row_loops.cpp sprint.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
# Else g++ returns a pair of doubles through memory.
set_property(SOURCE lanes.cpp PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
set_property(SOURCE sprint.cpp PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize -fno-math-errno)
