find_package(Fontconfig REQUIRED)
find_package(Freetype REQUIRED)
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
# Debian describes ImGui to pkg-config, and conda-forge and vcpkg to CMake.
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
  add_library(imgui::imgui ALIAS PkgConfig::imgui)
  find_path(MRLAB_IMGUI_BACKENDS imgui_impl_glfw.h HINTS ${imgui_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)
  target_include_directories(PkgConfig::imgui INTERFACE ${MRLAB_IMGUI_BACKENDS})
endif()
pkg_check_modules(md4c REQUIRED IMPORTED_TARGET md4c)

# State and layout, with no ImGui.
file(GLOB model_sources CONFIGURE_DEPENDS model/*.cpp)
add_library(mrlab_viz_model STATIC ${model_sources})
target_include_directories(mrlab_viz_model PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(mrlab_viz_model PUBLIC mrlab_history mrlab_lesson mrlab_shell PRIVATE PkgConfig::md4c nlohmann_json::nlohmann_json)

# Drawing, with no GLFW or OpenGL.
file(GLOB app_sources CONFIGURE_DEPENDS *.cpp ui/*.cpp views/*.cpp)
add_library(mrlab_viz STATIC ${app_sources})
target_link_libraries(mrlab_viz
  PUBLIC mrlab_viz_model imgui::imgui PkgConfig::stb
  PRIVATE Fontconfig::Fontconfig Freetype::Freetype nlohmann_json::nlohmann_json)

file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp)
add_executable(mrlab-view ${window_sources})
target_link_libraries(mrlab-view PRIVATE mrlab_viz CLI11::CLI11 glfw OpenGL::GL ${CMAKE_DL_LIBS})
install(TARGETS mrlab-view)
