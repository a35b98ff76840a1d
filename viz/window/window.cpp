#include "viz/window/window.h"

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <stb_image_write.h>

#include <array>
#include <utility>

#include "viz/ui/imgui_versions.h"
#include "viz/window/input_queue.h"

namespace mrlab::viz {
namespace {

constexpr double frame_seconds = 1.0 / 60;
constexpr double progress_seconds = 0.1;
// ImGui and the views each take a frame to show what a click did.
constexpr int frames_after_input = 3;

std::string glfw_cause() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  return cause != nullptr ? cause : "no cause given";
}

Size size_for_screen() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return {1280, 720};
  Size screen;
  float density = 1;
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.width, &screen.height);
  glfwGetMonitorContentScale(monitor, &density, nullptr);
  return {std::min(static_cast<int>(1600 * density), screen.width),
          std::min(static_cast<int>(900 * density), screen.height * 19 / 20)};
}

std::shared_ptr<GLFWwindow> open_window(std::optional<Size> size, bool is_visible) {
#ifdef GLFW_PLATFORM_X11
  // Wayland gives the pointer in other units than pixels, and does not tell where a window is.
  if (glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) {
    fail(
        "cannot open a window, because there is no display ({}); use a desktop or `ssh -X`, or put "
        "`xvfb-run` before a "
        "command with --screenshot",
        glfw_cause());
  }
  // Before 3.2, ImGui cannot draw more than 65,536 vertices in one window.
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
  glfwWindowHint(GLFW_VISIBLE, is_visible ? GLFW_TRUE : GLFW_FALSE);
  const auto [width, height] = size.value_or(size_for_screen());
  GLFWwindow* window = glfwCreateWindow(width, height, "mrlab", nullptr, nullptr);
  if (window == nullptr) {
    const std::string cause = glfw_cause();
    glfwTerminate();
    fail(
        "cannot open a window, because this display has no OpenGL 3.2 ({}); Mesa (libgl1-mesa-dri) gives it "
        "in "
        "software",
        cause);
  }
  glfwSetWindowSizeLimits(window, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  return {window, [](GLFWwindow* /*window*/) { glfwTerminate(); }};
}

// The one that has the window's middle, so that presenting stays on the projector.
GLFWmonitor* monitor_at(int x, int y) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    std::array<int, 4> area{};
    glfwGetMonitorWorkarea(monitor, area.data(), &area[1], &area[2], &area[3]);
    if (x >= area[0] && x < area[0] + area[2] && y >= area[1] && y < area[1] + area[3]) return monitor;
  }
  return glfwGetPrimaryMonitor();
}

void render(Size size) {
  glViewport(0, 0, size.width, size.height);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

// Drawn off screen, where no other window can cover it. The bottom row comes first.
std::vector<unsigned char> render_to_pixels(Size size) {
  GLuint target = 0;
  GLuint storage = 0;
  glGenFramebuffers(1, &target);
  glGenRenderbuffers(1, &storage);
  glBindFramebuffer(GL_FRAMEBUFFER, target);
  glBindRenderbuffer(GL_RENDERBUFFER, storage);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
  render(size);
  std::vector<unsigned char> pixels(static_cast<std::size_t>(size.width) * size.height * 3);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  glDeleteFramebuffers(1, &target);
  glDeleteRenderbuffers(1, &storage);
  return pixels;
}

}  // namespace

Window::Window(std::optional<Size> size, bool is_visible)
    : window_(open_window(size, is_visible)),
      app_(std::make_unique<App>(Workspace::from_environment(), glfwPostEmptyEvent)),
      input_(std::make_unique<InputQueue>(window_.get(), *app_)) {
  ImGui_ImplOpenGL3_Init("#version 150");
}

Window::~Window() { ImGui_ImplOpenGL3_Shutdown(); }

Size Window::size() const {
  Size pixels;
  glfwGetFramebufferSize(window_.get(), &pixels.width, &pixels.height);
  return {std::max(pixels.width, 1), std::max(pixels.height, 1)};
}

void Window::build_frame(Size size) {
  float density = 1;
  glfwGetWindowContentScale(window_.get(), &density, nullptr);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
  io.DisplayFramebufferScale = {1, 1};
  const float scale = app_->scale_for(io.DisplaySize.x, io.DisplaySize.y, density);
  [[maybe_unused]] const bool has_new_fonts = app_->fonts().prepare(scale);
  ImGui_ImplOpenGL3_NewFrame();
#if !MRLAB_IMGUI_BAKES_ON_DEMAND
  if (has_new_fonts) {
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
  }
#endif
  app_->build_frame(scale);
}

void Window::save_picture(const Path& file, std::optional<Size> size) {
  const Size picture = size.value_or(this->size());
  put_pointer(-FLT_MAX, -FLT_MAX);
  do {
    build_frame(picture);
  } while (app_->fonts().is_stale());
  const std::vector<unsigned char> pixels = render_to_pixels(picture);
  std::string png;
  stbi_flip_vertically_on_write(1);
  stbi_write_png_to_func(
      [](void* out, void* bytes, int count) {
        static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), count);
      },
      &png, picture.width, picture.height, 3, pixels.data(), 0);
  replace_file(file, png);
}

void Window::perform(Command command) {
  Session& session = app_->session();
  frames_owed_ = frames_after_input;
  if (command == Command::quit) glfwSetWindowShouldClose(window_.get(), GLFW_TRUE);
  if (command != Command::save_picture) {
    app_->perform(command);
    return;
  }
  try {
    session.dismiss_notice();
    const Path file =
        unused_path(std::filesystem::absolute(fmt::format("mrlab-{}", name_of(session.view()))), ".png");
    save_picture(file);
    session.tell("Saved " + file.string());
  } catch (const std::exception& error) {
    session.tell(error.what(), true);
  }
}

void Window::follow_presenting() {
  GLFWwindow* window = window_.get();
  if (app_->session().is_presenting == before_presenting_.has_value()) return;
  if (const auto before = std::exchange(before_presenting_, std::nullopt)) {
    glfwSetWindowMonitor(window, nullptr, (*before)[0], (*before)[1], (*before)[2], (*before)[3],
                         GLFW_DONT_CARE);
    return;
  }
  auto& [x, y, width, height] = before_presenting_.emplace();
  glfwGetWindowPos(window, &x, &y);
  glfwGetWindowSize(window, &width, &height);
  if (GLFWmonitor* monitor = monitor_at(x + width / 2, y + height / 2)) {
    const GLFWvidmode& mode = *glfwGetVideoMode(monitor);
    glfwSetWindowAttrib(window, GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwSetWindowMonitor(window, monitor, 0, 0, mode.width, mode.height, GLFW_DONT_CARE);
  }
}

void Window::wait_for_a_reason_to_draw(double frame_start) {
  const Session& session = app_->session();
  if (frames_owed_ > 0 || !input_->is_empty() || app_->fonts().is_stale() || app_->ui().is_focus_pending()) {
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    glfwPollEvents();
  } else if (session.is_moving()) {
    glfwWaitEventsTimeout(std::max(frame_start + frame_seconds - glfwGetTime(), 1e-4));
  } else if (!session.is_settled()) {
    glfwWaitEventsTimeout(progress_seconds);
  } else if (session.notice()) {
    glfwWaitEventsTimeout(std::max(session.notice()->seconds_left, 1e-4));
  } else {
    glfwWaitEvents();
  }
  if (input_->take_activity() || !input_->is_empty()) frames_owed_ = frames_after_input;
}

void Window::run(const std::optional<Path>& state_file) {
  for (double last = glfwGetTime(); glfwWindowShouldClose(window_.get()) == GLFW_FALSE;) {
    const double start = glfwGetTime();
    app_->session().update(start - std::exchange(last, start));
    if (const std::optional<Command> command = input_->deliver()) perform(*command);
    follow_presenting();
    build_frame(size());
    // A frame that lacks glyphs is not shown; the next one has them.
    if (!app_->fonts().is_stale()) {
      render(size());
      glfwSwapBuffers(window_.get());
      if (state_file) replace_file(*state_file, app_->describe());
    }
    for (const Command command : app_->take_commands()) perform(command);
    wait_for_a_reason_to_draw(start);
  }
}

void Window::wait_for_session() {
  while (!app_->session().is_settled()) {
    glfwWaitEventsTimeout(progress_seconds);
    app_->session().update(0);
  }
}

}  // namespace mrlab::viz
