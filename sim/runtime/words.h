#pragma once

#include <bit>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace mrlab {

// The words of a line, as Java's `new StringTokenizer(line.toString())` finds them: separated by space, tab,
// line feed, carriage return or form feed, with U+FFFD for invalid UTF-8. For one range-based for loop.
class Words {
 public:
  class Iterator {
   public:
    explicit Iterator(std::string_view text) : text_(text) {
      find_edges();
      ++*this;
    }

    std::string_view operator*() const { return word_; }
    void operator++() {
      const std::size_t start = next_edge();
      word_ = start < text_.size() ? std::string_view(text_.data() + start, next_edge() - start)
                                   : std::string_view();
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return word_.empty(); }

   private:
    static constexpr std::size_t window = 64;

    // Where a word next starts or ends; the text's size when nowhere.
    std::size_t next_edge() {
      while (edges_ == 0) {
        if (window_start_ + window >= text_.size()) return text_.size();
        window_start_ += window;
        find_edges();
      }
      const std::size_t edge = window_start_ + std::countr_zero(edges_);
      edges_ &= edges_ - 1;
      return edge;
    }
    void find_edges() {
      const std::uint64_t in_word = word_bytes(text_.substr(window_start_, window));
      edges_ = in_word ^ (in_word << 1 | last_was_in_word_);
      last_was_in_word_ = in_word >> 63;
    }

    std::string_view text_;
    std::string_view word_;
    std::size_t window_start_ = 0;
    std::uint64_t edges_ = 0;
    std::uint64_t last_was_in_word_ = 0;
  };

  explicit Words(std::string_view line);
  Words(const Words&) = delete;
  Words& operator=(const Words&) = delete;
  ~Words() = default;

  Iterator begin() const { return Iterator(text_); }
  static std::default_sentinel_t end() { return {}; }

 private:
  // A bit for each of up to 64 bytes, set unless the byte is a separator.
  static std::uint64_t word_bytes(std::string_view bytes);

  std::string repaired_;
  std::string_view text_;
};

}  // namespace mrlab
