# Writes the commit of the tree SOURCE to the header OUTPUT, which it touches only for a change.
set(head "$Format:%H %cs$") # `git archive` fills this in
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git log -1 --no-show-signature "--format=%H %cs"
                  WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE head ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks status --porcelain --untracked-files=no -- :!results
                  WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE changes ERROR_QUIET)
endif()
set(commit unknown)
set(date unknown)
if(head MATCHES "^([0-9a-f]+) ([0-9-]+)")
  string(SUBSTRING ${CMAKE_MATCH_1} 0 12 commit)
  set(date ${CMAKE_MATCH_2})
endif()
if(changes)
  string(APPEND commit -dirty)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT
     "#define NQUEENS_COMMIT \"${commit}\"\n#define NQUEENS_COMMIT_DATE \"${date}\"\n")
