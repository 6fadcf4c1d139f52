include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nqueens)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

set_target_properties(nqueens_support PROPERTIES EXPORT_NAME support)
install(TARGETS nqueens inarow nqueens_support EXPORT nqueens-targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs results TYPE DOC)
install(PROGRAMS scripts/slurm/submit scripts/slurm/task.sbatch
        DESTINATION ${CMAKE_INSTALL_DATADIR}/nqueens/scripts/slurm)

install(EXPORT nqueens-targets NAMESPACE nqueens:: DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/nqueens-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES cmake/nqueens-config.cmake ${generated}/nqueens-config-version.cmake
        DESTINATION ${package_folder})

# The pkg-config files.
get_property(cuda_libraries GLOBAL PROPERTY nqueens_cuda_libraries)
set(libraries nqueens inarow)
set(templates library library)

if(NQUEENS_BUILD_C)
  # There is no link libnqueens.so: -lnqueens would take it for the static library of C++.
  install(TARGETS nqueens_c EXPORT nqueens-c-targets LIBRARY NAMELINK_SKIP)
  file(CREATE_LINK libnqueens.so.1 ${generated}/libnqueens-c.so SYMBOLIC)
  install(FILES ${generated}/libnqueens-c.so TYPE LIB)
  install(EXPORT nqueens-c-targets NAMESPACE nqueens:: DESTINATION ${package_folder})
  list(APPEND libraries nqueens-c)
  list(APPEND templates c-library)
endif()

# `cmake --install --prefix` and cpack choose the prefix late, so this runs at the installation.
# Debian's zsh reads vendor-completions under /usr. Everywhere else the folder is site-functions.
install(CODE [[
  get_filename_component(final_prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  set(zsh_folder site-functions)
  if(final_prefix STREQUAL "/usr" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()
]])

# A .pc file inside the prefix finds it from where it lies, so an installed tree can be moved.
if(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  set(pc_prefix [[@final_prefix@]])
else()
  file(RELATIVE_PATH way_up /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
  set(pc_prefix "\${pcfiledir}/${way_up}")
endif()
# An absolute folder replaces what it is appended to.
cmake_path(APPEND pc_libdir [[${prefix}]] ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir [[${prefix}]] ${CMAKE_INSTALL_INCLUDEDIR})
foreach(library template IN ZIP_LISTS libraries templates)
  set(pc ${generated}/${library}.pc)
  configure_file(cmake/${template}.pc.in ${pc}.in @ONLY)
  install(CODE "configure_file([[${pc}.in]] [[${pc}]] @ONLY)")
  install(FILES ${pc} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

# Installs a program, with the manual page and the completions that it prints for itself.
function(nqueens_install_program target)
  install(TARGETS ${target})
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  get_target_property(name ${target} OUTPUT_NAME)
  set(files ${generated}/${name}.1 ${generated}/${name} ${generated}/_${name})
  set(kinds man bash zsh)
  set(folders ${CMAKE_INSTALL_MANDIR}/man1 ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
              "${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder}")
  foreach(file kind folder IN ZIP_LISTS files kinds folders)
    add_custom_command(OUTPUT ${file} COMMAND ${target} --generate ${kind} > ${file}
                       DEPENDS ${target})
    install(FILES ${file} DESTINATION ${folder})
  endforeach()
  add_custom_target(${target}_manual ALL DEPENDS ${files})
endfunction()

foreach(target nqueens_program inarow_program)
  if(TARGET ${target})
    nqueens_install_program(${target})
  endif()
endforeach()

# A cluster's MPI is its own, so nqueens-mpi is a component that the .deb leaves out.
if(TARGET nqueens_mpi)
  install(TARGETS nqueens_mpi COMPONENT mpi)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/DebTools.cmake)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL Unspecified)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The nqueens maintainers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The programs nqueens and inarow, and their C and C++ libraries and headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libtbb-dev, libhwy-dev, libfmt-dev")
include(CPack)
