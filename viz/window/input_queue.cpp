#include "viz/window/input_queue.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <map>

#include "base/utf8.h"
#include "viz/ui/imgui_versions.h"

namespace mrlab::viz {
namespace {

// Plain letters come as characters instead, so that shortcuts follow the keyboard's layout.
std::string name_of_key(int key, int scancode, int mods) {
  static const std::map<int, std::string> names = {{GLFW_KEY_RIGHT, "Right"},
                                                   {GLFW_KEY_LEFT, "Left"},
                                                   {GLFW_KEY_UP, "Up"},
                                                   {GLFW_KEY_DOWN, "Down"},
                                                   {GLFW_KEY_PAGE_DOWN, "PageDown"},
                                                   {GLFW_KEY_PAGE_UP, "PageUp"},
                                                   {GLFW_KEY_HOME, "Home"},
                                                   {GLFW_KEY_END, "End"},
                                                   {GLFW_KEY_ESCAPE, "Escape"},
                                                   {GLFW_KEY_ENTER, "Enter"},
                                                   {GLFW_KEY_KP_ENTER, "Enter"},
                                                   {GLFW_KEY_F1, "F1"},
                                                   {GLFW_KEY_F5, "F5"}};
  if (key == GLFW_KEY_TAB) return (mods & GLFW_MOD_SHIFT) != 0 ? "Shift+Tab" : "Tab";
  if (const auto named = names.find(key); named != names.end()) return named->second;
  const char* letter = (mods & GLFW_MOD_CONTROL) != 0 ? glfwGetKeyName(key, scancode) : nullptr;
  if (letter == nullptr) return "";
  return fmt::format(
      "Ctrl+{}", *letter == '=' ? '+' : static_cast<char>(std::toupper(static_cast<unsigned char>(*letter))));
}

bool works_while_typing(std::string_view name) {
  return name == "Escape" || name.ends_with("Tab") || name.starts_with("Ctrl+") || name == "F1" ||
         name == "F5";
}

}  // namespace

InputQueue& InputQueue::of(GLFWwindow* window) {
  auto& queue = *static_cast<InputQueue*>(glfwGetWindowUserPointer(window));
  queue.has_activity_ = true;
  return queue;
}

InputQueue::InputQueue(GLFWwindow* window, App& app) : window_(window), app_(app) {
  ImGui_ImplGlfw_InitForOpenGL(window, false);
  glfwSetWindowUserPointer(window, this);
  glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int scancode, int action, int mods) {
    of(from).add(Key{key, scancode, action, mods});
  });
  glfwSetCharCallback(window, [](GLFWwindow* from, unsigned code) { of(from).add(Character{code}); });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int /*mods*/) {
    Button event{button, action, 0, 0};
    glfwGetCursorPos(from, &event.x, &event.y);
    if (button < 3) of(from).add(event);
  });
  glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** paths) {
    of(from).add(std::vector<Path>(paths, paths + count));
  });
  glfwSetScrollCallback(window, [](GLFWwindow* from, double x, double y) {
    ImGui_ImplGlfw_ScrollCallback(of(from).window_, x, y);
  });
  glfwSetCursorEnterCallback(window, [](GLFWwindow* from, int entered) {
    ImGui_ImplGlfw_CursorEnterCallback(of(from).window_, entered);
  });
  glfwSetWindowFocusCallback(window, [](GLFWwindow* from, int focused) {
    ImGui_ImplGlfw_WindowFocusCallback(of(from).window_, focused);
  });
#if MRLAB_IMGUI_QUEUES_INPUT
  // This queue already gives each frame no more than it can take.
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;
  glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
    ImGui_ImplGlfw_CursorPosCallback(of(from).window_, x, y);
  });
#else
  glfwSetCursorPosCallback(window, [](GLFWwindow* from, double /*x*/, double /*y*/) { of(from); });
#endif
  glfwSetFramebufferSizeCallback(window, [](GLFWwindow* from, int /*width*/, int /*height*/) { of(from); });
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* from) { of(from); });

  use_clipboard(*this);
}

const char* InputQueue::paste() {
  const char* text = glfwGetClipboardString(window_);
  clipboard_ = app_.ui().stand_ins().hide(text != nullptr ? text : "");
  return clipboard_.c_str();
}

void InputQueue::copy(const char* text) {
  glfwSetClipboardString(window_, app_.ui().stand_ins().restore(text).c_str());
}

InputQueue::~InputQueue() { ImGui_ImplGlfw_Shutdown(); }

void InputQueue::add(Event event) { events_.push_back(std::move(event)); }

std::optional<Command> InputQueue::deliver(const Key& key) {
  const std::string name = key.action == GLFW_RELEASE ? "" : name_of_key(key.key, key.scancode, key.mods);
  const std::optional<Command> command =
      !app_.ui().is_typing() || works_while_typing(name) ? command_for(name) : std::nullopt;
  if (!command) ImGui_ImplGlfw_KeyCallback(window_, key.key, key.scancode, key.action, key.mods);
  return command;
}

std::optional<Command> InputQueue::deliver() {
  std::optional<Command> command;
  std::optional<Button> button;
  bool has_typed = false;
  for (bool is_full = app_.ui().is_focus_pending(); !is_full && !events_.empty(); events_.pop_front()) {
    const Event& event = events_.front();
    if (const auto* character = std::get_if<Character>(&event)) {
      has_typed = app_.ui().is_typing();
      if (has_typed) ImGui::GetIO().AddInputCharacter(app_.ui().stand_ins().hide(character->code));
      if (!has_typed) command = command_for(character->code == ' ' ? "Space" : utf8_of(character->code));
      is_full = command.has_value();
      continue;
    }
    const auto* key = std::get_if<Key>(&event);
    // The key of a typed letter matters to nobody, so a burst of typing takes one frame.
    const bool is_letter =
        key != nullptr && key->key < GLFW_KEY_ESCAPE && (key->mods & GLFW_MOD_CONTROL) == 0;
    if (has_typed && !is_letter) break;
    is_full = !is_letter;
    if (key != nullptr) command = deliver(*key);
    if (const auto* pressed = std::get_if<Button>(&event)) button = *pressed;
    if (const auto* paths = std::get_if<std::vector<Path>>(&event)) app_.session().open_dropped(*paths);
  }

  ImGui_ImplGlfw_NewFrame();
  if (button) {
    buttons_down_[button->button] = button->action == GLFW_PRESS;
    put_pointer(static_cast<float>(button->x), static_cast<float>(button->y));
  }
  std::ranges::copy(buttons_down_, std::begin(ImGui::GetIO().MouseDown));
  return command;
}

}  // namespace mrlab::viz
