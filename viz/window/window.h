#pragma once

#include <array>
#include <memory>
#include <optional>

#include "viz/app.h"

struct GLFWwindow;

namespace mrlab::viz {

struct Size {
  int width = 0;
  int height = 0;
};

// An operating system window with OpenGL, and the app in it.
class Window {
 public:
  // Fails, with advice, when there is no display or no OpenGL. Without a size it chooses one for the screen.
  Window(std::optional<Size> size, bool is_visible);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  App& app() { return *app_; }
  // Until the user closes it. It draws only while something changes. The app's description goes to
  // `state_file` after each frame.
  void run(const std::optional<Path>& state_file);
  // Waits until the session has loaded what it was asked to.
  void wait_for_session();
  void save_picture(const Path& file, std::optional<Size> size = {});

 private:
  Size size() const;
  void build_frame(Size size);
  void perform(Command command);
  void follow_presenting();
  void wait_for_a_reason_to_draw(double frame_start);

  std::shared_ptr<GLFWwindow> window_;
  std::unique_ptr<App> app_;
  std::unique_ptr<class InputQueue> input_;
  std::optional<std::array<int, 4>> before_presenting_;  // the window's position and size
  int frames_owed_ = 0;
};

}  // namespace mrlab::viz
