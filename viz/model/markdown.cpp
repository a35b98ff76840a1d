#include "viz/model/markdown.h"

#include <md4c.h>

#include <utility>

#include "base/numbers.h"

namespace mrlab::viz {
namespace {

struct Builder {
  static Builder& of(void* self) { return *static_cast<Builder*>(self); }

  void enter(MD_BLOCKTYPE type, void* detail) {
    if (type == MD_BLOCK_UL) next_numbers.push_back(-1);
    if (type == MD_BLOCK_OL)
      next_numbers.push_back(static_cast<int>(static_cast<MD_BLOCK_OL_DETAIL*>(detail)->start));
    if (type == MD_BLOCK_LI)
      marker = next_numbers.back() < 0 ? "•" : std::to_string(next_numbers.back()++) + ".";
    is_in_block = false;
    is_code = type == MD_BLOCK_CODE;
    emphasis = type == MD_BLOCK_H ? 1 : 0;
  }

  void leave(MD_BLOCKTYPE type) {
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) next_numbers.pop_back();
    is_in_block = false;
  }

  void span(MD_SPANTYPE type, int change) {
    if (type == MD_SPAN_EM || type == MD_SPAN_STRONG) emphasis += change;
  }

  void add(MD_TEXTTYPE type, std::string_view text) {
    using Style = TextBlock::Style;
    if (!std::exchange(is_in_block, true))
      blocks.push_back({is_code, count_of(next_numbers), std::exchange(marker, {})});
    Style style = emphasis > 0 ? Style::strong : Style::plain;
    if (type == MD_TEXT_CODE) style = Style::code;
    std::vector<TextBlock::Run>& runs = blocks.back().runs;
    if (runs.empty() || runs.back().style != style) runs.push_back({"", style});
    runs.back().text += type == MD_TEXT_SOFTBR || type == MD_TEXT_BR ? " " : text;
  }

  std::vector<TextBlock> blocks;
  std::vector<int> next_numbers;  // negative for a list with bullets
  std::string marker;
  bool is_in_block = false;
  bool is_code = false;
  int emphasis = 0;
};

}  // namespace

std::vector<TextBlock> parse_markdown(std::string_view text) {
  MD_PARSER parser{};
  parser.flags = MD_FLAG_NOHTML;
  parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* self) {
    return Builder::of(self).enter(type, detail), 0;
  };
  parser.leave_block = [](MD_BLOCKTYPE type, void* /*detail*/, void* self) {
    return Builder::of(self).leave(type), 0;
  };
  parser.enter_span = [](MD_SPANTYPE type, void* /*detail*/, void* self) {
    return Builder::of(self).span(type, 1), 0;
  };
  parser.leave_span = [](MD_SPANTYPE type, void* /*detail*/, void* self) {
    return Builder::of(self).span(type, -1), 0;
  };
  parser.text = [](MD_TEXTTYPE type, const MD_CHAR* start, MD_SIZE size, void* self) {
    return Builder::of(self).add(type, {start, size}), 0;
  };
  Builder builder;
  md_parse(text.data(), text.size(), &parser, &builder);
  return std::move(builder.blocks);
}

}  // namespace mrlab::viz
