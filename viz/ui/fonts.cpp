#include "viz/ui/fonts.h"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "base/utf8.h"
#include "viz/model/stand_ins.h"
#include "viz/ui/imgui_versions.h"

#if !MRLAB_IMGUI_BAKES_ON_DEMAND && __has_include(<imgui_freetype.h>)
#include <imgui_freetype.h>
#define MRLAB_IMGUI_HAS_FREETYPE
#endif

namespace mrlab::viz {
namespace {

constexpr std::size_t most_characters_kept = 100;

struct Style {
  const char* pattern;
  float size;  // of the em, in points
};

constexpr const char* regular = "Inter,sans-serif:regular";
constexpr const char* bold = "Inter,sans-serif:demibold";
constexpr const char* mono = "JetBrains Mono,monospace:regular";
constexpr const char* bold_mono = "JetBrains Mono,monospace:bold";
constexpr std::array<Style, font_count> styles = {{{bold, 11},
                                                   {regular, 13},
                                                   {bold, 13},
                                                   {regular, 15},
                                                   {bold, 15},
                                                   {bold, 17},
                                                   {"Inter,sans-serif:medium", 19},
                                                   {bold, 32},
                                                   {mono, 12.5F},
                                                   {mono, 14},
                                                   {bold_mono, 14},
                                                   {mono, 17},
                                                   {bold_mono, 17}}};

template <class T, void (*destroy)(T*)>
using Owned = std::unique_ptr<T, decltype([](T* object) { destroy(object); })>;

auto pattern_for(const char* text) {
  Owned<FcPattern, FcPatternDestroy> pattern(FcNameParse(reinterpret_cast<const FcChar8*>(text)));
  FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
  FcDefaultSubstitute(pattern.get());
  return pattern;
}

void bake([[maybe_unused]] ImFontAtlas& atlas) {
#ifdef MRLAB_IMGUI_HAS_FREETYPE
  atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
#endif
#if !MRLAB_IMGUI_BAKES_ON_DEMAND
  // Claiming that the atlas owned the bytes spared it a copy of every file.
#if IMGUI_VERSION_NUM >= 19190
  for (ImFontConfig& config : atlas.Sources) config.FontDataOwnedByAtlas = false;
#else
  for (ImFontConfig& config : atlas.ConfigData) config.FontDataOwnedByAtlas = false;
#endif
  if (!atlas.Build()) fail("cannot build the fonts");
#endif
}

}  // namespace

// The system's fonts, found by fontconfig and read once.
class Fonts::Files {
 public:
  struct Face {
    std::string bytes;
    int index = 0;
    float line_per_em = 1;  // ImGui sizes a font by its line
    std::shared_ptr<FcCharSet> characters;

    bool has(char32_t code) const { return FcCharSetHasChar(characters.get(), code) != 0; }
  };

  // Of the characters that each face is to give. The atlas points into these.
  std::deque<std::vector<ImWchar>> ranges;

  Face& named(const char* pattern) {
    Face*& face = named_[pattern];
    if (face != nullptr) return *face;
    FcResult result{};
    const Owned<FcPattern, FcPatternDestroy> match(FcFontMatch(nullptr, pattern_for(pattern).get(), &result));
    if (!match) fail("no font is installed; install Inter, JetBrains Mono and Noto Sans CJK");
    face = &load(match.get());
    return *face;
  }

  // Null if no font has the character.
  Face* having(char32_t code) {
    FcResult result{};
    if (!fallbacks_)
      fallbacks_.reset(
          FcFontSort(nullptr, pattern_for("Noto Sans CJK SC:regular").get(), FcTrue, nullptr, &result),
          FcFontSetDestroy);
    for (int i = 0; fallbacks_ && i < fallbacks_->nfont; ++i) {
      FcPattern* font = fallbacks_->fonts[i];
      FcBool is_outline = FcFalse;
      FcPatternGetBool(font, FC_OUTLINE, 0, &is_outline);
      if (is_outline != FcFalse && FcCharSetHasChar(characters_of(font), code) != 0) return &load(font);
    }
    return nullptr;
  }

 private:
  static FcCharSet* characters_of(FcPattern* font) {
    FcCharSet* characters = nullptr;
    FcPatternGetCharSet(font, FC_CHARSET, 0, &characters);
    return characters;
  }

  Face& load(FcPattern* font) {
    FcChar8* name = nullptr;
    int index = 0;
    FcPatternGetString(font, FC_FILE, 0, &name);
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    const std::string file = reinterpret_cast<const char*>(name);
    if (const auto known = faces_.find({file, index}); known != faces_.end()) return known->second;

    Face face{read_file(file), index, 1, {FcCharSetCopy(characters_of(font)), FcCharSetDestroy}};
    FT_Library library = nullptr;
    FT_Face opened = nullptr;
    const bool is_read = FT_Init_FreeType(&library) == 0 &&
                         FT_New_Face(library, file.c_str(), index, &opened) == 0 && opened->units_per_EM > 0;
    if (is_read)
      face.line_per_em =
          static_cast<float>(opened->ascender - opened->descender) / static_cast<float>(opened->units_per_EM);
    FT_Done_FreeType(library);
    if (!is_read) fail("cannot use the font {}", file);
    return faces_[{file, index}] = std::move(face);
  }

  std::map<std::pair<std::string, int>, Face> faces_;
  std::map<std::string, Face*> named_;
  std::shared_ptr<FcFontSet> fallbacks_;
};

Fonts::Fonts() : files_(std::make_unique<Files>()) {}

Fonts::~Fonts() = default;

void Fonts::note(std::string_view text, Font font) {
  while (!text.empty()) {
    const Utf8Char next = first_char(text);
    // Stand-ins for larger characters must not show as some font's private glyphs.
    if (next.code >= 0x80 && next.code <= 0xFFFF && !is_private_use(next.code)) {
      is_stale_ |= characters_[static_cast<int>(font)].insert_or_assign(next.code, frame_).second;
    }
    text.remove_prefix(next.length);
  }
}

bool Fonts::prepare(float scale) {
  const std::int64_t last_frame = frame_++;
  if (!is_stale_ && scale == scale_) return false;
  missing_glyphs_ = 0;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();

  std::deque<std::vector<ImWchar>>& ranges = files_->ranges;
  ranges.clear();
  const auto add = [&](Files::Face& face, float size, std::vector<ImWchar> codes, bool is_fallback) {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = !MRLAB_IMGUI_BAKES_ON_DEMAND;
    config.FontNo = face.index;
    config.MergeMode = is_fallback;
    codes.push_back(0);
    return atlas.AddFontFromMemoryTTF(face.bytes.data(), static_cast<int>(face.bytes.size()),
                                      std::round(size * scale * face.line_per_em), &config,
                                      ranges.emplace_back(std::move(codes)).data());
  };
  for (int font = 0; font < font_count; ++font) {
    Files::Face& main = files_->named(styles[font].pattern);
    std::map<Files::Face*, std::vector<ImWchar>> codes = {{&main, {' ', '~'}}};
    // A rebuild costs what the atlas holds, so a long Chinese text must not pile up in it.
    if (characters_[font].size() > most_characters_kept) {
      std::erase_if(characters_[font], [=](const auto& entry) { return entry.second < last_frame; });
    }
    note("·–’“”…×≥→\uFFFD", static_cast<Font>(font));
    for (const auto& [code, frame] : characters_[font]) {
      Files::Face* face = main.has(code) ? &main : files_->having(code);
      if (face == nullptr) ++missing_glyphs_;
      if (face != nullptr) codes[face].insert(codes[face].end(), 2, static_cast<ImWchar>(code));
    }
    fonts_[font] = add(main, styles[font].size, std::move(codes.extract(&main).mapped()), false);
    for (auto& [face, its_codes] : codes) add(*face, styles[font].size, std::move(its_codes), true);
  }
  bake(atlas);
  scale_ = scale;
  is_stale_ = false;
  return true;
}

}  // namespace mrlab::viz
