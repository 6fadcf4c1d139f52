# Gives TARGET the project's warnings and private headers, and every .cpp file directly inside the
# folders that follow but for main.cpp and no_cuda.cpp.
#
# Those files are compiled as one, since they share most of their headers and templates. Kernels stay
# apart, as Highway reads them once for each target, and so do the files after APART, which tests
# replace. OPTIMISE gives an optimised build a lower level, for code whose speed matters less, and
# NQUEENS_PLUMBING_FLAGS does so in any build.
function(nqueens_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" OPTIMISE APART)
  set(includes)
  foreach(folder IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(folder ${folder} ABSOLUTE)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/(main|no_cuda).cpp$")
    foreach(source IN LISTS sources)
      cmake_path(GET source FILENAME name)
      file(STRINGS ${source} is_kernel REGEX "hwy/foreach_target.h")
      if(is_kernel OR name IN_LIST given_APART)
        target_sources(${target} PRIVATE ${source})
      else()
        string(APPEND includes "#include \"${source}\"\n")
      endif()
    endforeach()
  endforeach()
  if(includes)
    string(MAKE_C_IDENTIFIER ${ARGV1} name)
    set(joined ${CMAKE_CURRENT_BINARY_DIR}/joined-${target}-${name}.cpp)
    string(REPLACE "\"${PROJECT_SOURCE_DIR}/src/" "\"" includes "${includes}")
    string(REPLACE "\"${PROJECT_SOURCE_DIR}/" "\"../" includes "${includes}")
    file(CONFIGURE OUTPUT ${joined} CONTENT "@includes@" @ONLY)
    target_sources(${target} PRIVATE ${joined})
    set_source_files_properties(${joined} PROPERTIES COMPILE_OPTIONS
                                "$<$<CONFIG:Release>:${given_OPTIMISE}>;$<$<BOOL:${given_OPTIMISE}>:${NQUEENS_PLUMBING_FLAGS}>")
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # GCC takes a private type of an included file for one that other files might see.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror=switch
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
                         $<$<BOOL:${NQUEENS_WERROR}>:-Werror>)
endfunction()

# Makes TARGET a library that others will link.
function(nqueens_publish target)
  # It is shared or may go into a shared library, whose users should not meet our internal names.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # A parent project with no build type would leave the kernels a hundred times slower.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3;-DNDEBUG>")
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# Makes TARGET, from the folders that follow, a static C++ library that others will link.
function(nqueens_library target)
  add_library(${target} STATIC)
  nqueens_sources(${target} ${ARGN})
  nqueens_publish(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()

# Of each inline function a program keeps the first copy that the linker meets. This puts those of
# the LIBRARY that follows before the unoptimised ones of TARGET.
function(nqueens_link_first target)
  foreach(library IN LISTS ARGN)
    target_link_options(${target} PRIVATE
                        "LINKER:--whole-archive,$<TARGET_FILE:${library}>,--no-whole-archive")
  endforeach()
endfunction()
