# Writes the first example in LANGUAGE of the Markdown file PAGE to the file OUTPUT.
file(READ ${PAGE} text)
if(NOT text MATCHES "```${LANGUAGE}\n([^`]*)```")
  message(FATAL_ERROR "${PAGE} has no example in ${LANGUAGE}")
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "${CMAKE_MATCH_1}" @ONLY)
