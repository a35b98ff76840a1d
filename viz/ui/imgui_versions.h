#pragma once

#include <imgui.h>

// What ImGui has renamed between 1.86, which Debian 12 has, and 1.92.
namespace mrlab::viz {

// From 1.92 on, ImGui bakes glyphs as they are drawn, and its backend uploads them.
#define MRLAB_IMGUI_BAKES_ON_DEMAND (IMGUI_VERSION_NUM >= 19200)
#define MRLAB_IMGUI_QUEUES_INPUT (IMGUI_VERSION_NUM >= 18700)

inline float size_of(const ImFont& font) {
#if MRLAB_IMGUI_BAKES_ON_DEMAND
  return font.LegacySize;
#else
  return font.FontSize;
#endif
}

inline void push_font(ImFont* font) {
#if MRLAB_IMGUI_BAKES_ON_DEMAND
  ImGui::PushFont(font, size_of(*font));
#else
  ImGui::PushFont(font);
#endif
}

inline bool is_enter_down() {
#if MRLAB_IMGUI_QUEUES_INPUT
  return ImGui::IsKeyDown(ImGuiKey_Enter) || ImGui::IsKeyDown(ImGuiKey_KeypadEnter);
#else
  return ImGui::IsKeyDown(ImGui::GetKeyIndex(ImGuiKey_Enter)) ||
         ImGui::IsKeyDown(ImGui::GetKeyIndex(ImGuiKey_KeyPadEnter));
#endif
}

inline void put_pointer(float x, float y) {
#if MRLAB_IMGUI_QUEUES_INPUT
  ImGui::GetIO().AddMousePosEvent(x, y);
#else
  ImGui::GetIO().MousePos = {x, y};
#endif
}

// `Clipboard` has paste() and copy(text), and must last as long as frames are drawn.
template <class Clipboard>
void use_clipboard(Clipboard& clipboard) {
  static Clipboard* current = nullptr;
  current = &clipboard;
  const auto get = [](auto* /*context*/) { return current->paste(); };
  const auto set = [](auto* /*context*/, const char* text) { current->copy(text); };
#if IMGUI_VERSION_NUM >= 19110
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = get;
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = set;
#else
  ImGui::GetIO().GetClipboardTextFn = get;
  ImGui::GetIO().SetClipboardTextFn = set;
#endif
}

}  // namespace mrlab::viz
