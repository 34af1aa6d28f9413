add_subdirectory(area)
add_subdirectory(checks)
