include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/kvsize)

install(TARGETS kvsize kvsize_io EXPORT kvsize_targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT kvsize_targets NAMESPACE kvsize:: FILE kvsize-targets.cmake DESTINATION ${package_dir})
install(DIRECTORY include/kvsize TYPE INCLUDE)

set(version_file ${PROJECT_BINARY_DIR}/kvsize-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/kvsize-config.cmake cmake/add_model.cmake cmake/dependencies.cmake cmake/emit_model.cpp ${version_file}
        DESTINATION ${package_dir})

# Its paths are relative to the file itself, so that an installation can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
           OUTPUT_VARIABLE includes_from_pc_file)
configure_file(cmake/kvsize.pc.in kvsize.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/kvsize.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

set(single_header ${PROJECT_BINARY_DIR}/installed_single_header/kvsize.hpp)
install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" \"-DOUTPUT=${single_header}\"
              -P \"${PROJECT_SOURCE_DIR}/cmake/single_header.cmake\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${single_header} DESTINATION ${CMAKE_INSTALL_DATADIR}/kvsize)

if(TARGET kvsize_calculator)
  install(TARGETS kvsize_calculator)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
