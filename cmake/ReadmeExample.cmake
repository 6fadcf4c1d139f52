# Writes the C++ example in the file README to the file OUTPUT.
file(READ ${README} text)
if(NOT text MATCHES "```cpp\n([^`]*)```")
  message(FATAL_ERROR "${README} has no C++ example")
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "${CMAKE_MATCH_1}" @ONLY)
