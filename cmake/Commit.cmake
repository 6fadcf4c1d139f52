# Writes the commit of the tree SOURCE to the header OUTPUT, which it touches only for a change.
set(commit "$Format:%H$") # `git archive` fills this in
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git rev-parse HEAD WORKING_DIRECTORY ${SOURCE}
                  OUTPUT_VARIABLE commit ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks status --porcelain --untracked-files=no
                  WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE changes ERROR_QUIET)
endif()
if(commit MATCHES "^[0-9a-f]+")
  string(SUBSTRING ${commit} 0 12 commit)
else()
  set(commit unknown)
endif()
if(changes)
  string(APPEND commit -dirty)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#define NQUEENS_COMMIT \"${commit}\"\n")
