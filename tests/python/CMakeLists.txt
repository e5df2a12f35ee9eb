# Python can't load a sanitized library. tests/plugins/python_test.cpp takes the bridge there.
if(MANYARMS_SANITIZE)
  return()
endif()

set(MANYARMS_TEST_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, pandas and the rest")
file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REGEX REPLACE "^test_" "python_" name ${name})
  add_test(NAME ${name} COMMAND "${MANYARMS_TEST_PYTHON}" -B -m pytest -q -p no:cacheprovider ${suite})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 COST 5
    ENVIRONMENT "MANYARMS_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()
