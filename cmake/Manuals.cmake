# The man page and the bash completion are written by a tool that links the program's own commands.
add_executable(manyarms_write_manuals
  runner/cli/manual/completion.cpp runner/cli/manual/main.cpp runner/cli/manual/man_page.cpp
  "$<FILTER:$<TARGET_OBJECTS:manyarms_program>,EXCLUDE,/main\\.cpp>")
get_target_property(cli_libraries manyarms_program LINK_LIBRARIES)
target_link_libraries(manyarms_write_manuals PRIVATE ${cli_libraries})
add_dependencies(manyarms_write_manuals manyarms_program)
target_compile_options(manyarms_write_manuals PRIVATE -O0)
set_target_properties(manyarms_write_manuals PROPERTIES UNITY_BUILD ${MANYARMS_UNITE}
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tools")

set(man_page "${PROJECT_BINARY_DIR}/share/man/man1/manyarms.1")
set(completion "${PROJECT_BINARY_DIR}/share/bash-completion/completions/manyarms")
add_custom_command(OUTPUT "${man_page}" "${completion}" VERBATIM
  COMMAND manyarms_write_manuals "${PROJECT_SOURCE_DIR}/runner/cli/manual" "${man_page}" "${completion}"
  DEPENDS manyarms_write_manuals runner/cli/manual/manyarms.1.in runner/cli/manual/manyarms.bash)
add_custom_target(manyarms_manuals ALL DEPENDS "${man_page}" "${completion}")
add_dependencies(manyarms_product manyarms_manuals)
