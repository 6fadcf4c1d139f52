add_library(nqueens_c SHARED)
add_library(nqueens::c ALIAS nqueens_c)
nqueens_sources(nqueens_c .)
nqueens_publish(nqueens_c)
target_link_libraries(nqueens_c PRIVATE "$<BUILD_INTERFACE:nqueens;inarow;nqueens_support>")
# oneTBB's threads outlive a call, so the library must outlive dlclose().
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(nqueens_c PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(nqueens_c PROPERTIES OUTPUT_NAME nqueens EXPORT_NAME c
                      VERSION ${PROJECT_VERSION} SOVERSION 1 LINK_DEPENDS ${exports})
