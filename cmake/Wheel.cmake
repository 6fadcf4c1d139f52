# What the wheel holds beside python/nqueens/: the extension, the programs, the scripts, and any
# shared libraries of oneTBB, Highway and fmt.
set_target_properties(nqueens_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)
set_target_properties(nqueens_program inarow_program PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS nqueens_python DESTINATION nqueens)
install(TARGETS nqueens_program inarow_program DESTINATION nqueens/bin)
install(PROGRAMS scripts/plot DESTINATION nqueens/scripts)
install(PROGRAMS scripts/slurm/submit scripts/slurm/task.sbatch DESTINATION nqueens/scripts/slurm)
install(DIRECTORY bench/plots DESTINATION nqueens/bench)
install(FILES python/_nqueens_commands.py DESTINATION .)

# Each library gets a name of its own. Under the usual one, it and another package's version would
# stand in for each other in a process, whichever was loaded first.
find_program(PATCHELF patchelf REQUIRED)
install(CODE "set(patchelf [[${PATCHELF}]])")
install(CODE [[
  function(carry library)
    execute_process(COMMAND ${patchelf} --print-soname ${library} OUTPUT_VARIABLE usual
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX REPLACE "^lib" libnqueens- own ${usual})
    set(package "${CMAKE_INSTALL_PREFIX}/nqueens")
    file(MAKE_DIRECTORY ${package}/lib)
    file(COPY_FILE ${library} ${package}/lib/${own})
    file(CHMOD ${package}/lib/${own} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    execute_process(COMMAND ${patchelf} --set-soname ${own} ${package}/lib/${own}
                    COMMAND_ERROR_IS_FATAL ANY)
    file(GLOB users ${package}/_core.*.so ${package}/bin/*)
    execute_process(COMMAND ${patchelf} --replace-needed ${usual} ${own} ${users}
                    COMMAND_ERROR_IS_FATAL ANY)
  endfunction()
]])
foreach(library TBB::tbb hwy::hwy fmt::fmt)
  get_target_property(type ${library} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    install(CODE "carry([[$<TARGET_FILE:${library}>]])")
  endif()
endforeach()
