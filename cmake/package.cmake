# Installs what find_package(hibana) reads.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hibana)
write_basic_package_version_file(hibana-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT hibana NAMESPACE hibana:: FILE hibana-targets.cmake DESTINATION ${package_dir}
        COMPONENT library)
install(FILES cmake/hibana-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/hibana-config-version.cmake
        DESTINATION ${package_dir} COMPONENT library)
