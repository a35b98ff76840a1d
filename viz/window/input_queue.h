#pragma once

#include <array>
#include <deque>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "viz/app.h"

struct GLFWwindow;

namespace mrlab::viz {

// Takes GLFW's input and hands it on in order, at most one press or release a frame. ImGui looks at the state
// of the keys once a frame, and would miss a tap that is quicker than that.
class InputQueue {
 public:
  InputQueue(GLFWwindow* window, App& app);
  InputQueue(const InputQueue&) = delete;
  InputQueue& operator=(const InputQueue&) = delete;
  ~InputQueue();

  bool is_empty() const { return events_.empty(); }
  // Whether anything at all has happened to the window since the last call.
  bool take_activity() { return std::exchange(has_activity_, false); }
  // Starts ImGui's input for a frame. Returns the command that a key asked for, if one did.
  std::optional<Command> deliver();

  // The clipboard, for ImGui.
  const char* paste();
  void copy(const char* text);

 private:
  struct Key {
    int key, scancode, action, mods;
  };
  struct Character {
    char32_t code;
  };
  struct Button {
    int button, action;
    double x, y;
  };
  using Event = std::variant<Key, Character, Button, std::vector<Path>>;

  static InputQueue& of(GLFWwindow* window);
  void add(Event event);
  std::optional<Command> deliver(const Key& key);

  GLFWwindow* window_;
  App& app_;
  std::deque<Event> events_;
  bool has_activity_ = true;
  std::array<bool, 3> buttons_down_{};
  std::string clipboard_;
};

}  // namespace mrlab::viz
