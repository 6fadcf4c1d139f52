find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "nqueens needs Python 3.10 or newer with its headers (on Debian: python3-dev).")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(nqueens_python NB_SUPPRESS_WARNINGS)
nqueens_sources(nqueens_python .)
target_link_libraries(nqueens_python PRIVATE nqueens inarow nqueens_support)
target_link_options(nqueens_python PRIVATE LINKER:--exclude-libs,ALL)

# With links to its sources, this folder is the package, for PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/nqueens)
set_target_properties(nqueens_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false ${PROJECT_SOURCE_DIR}/python/nqueens/*)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
