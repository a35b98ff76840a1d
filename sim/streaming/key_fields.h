#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mrlab {

// The parts of a key that options like "-k2,2nr -k1.3,1" select, for KeyFieldBasedComparator and
// KeyFieldBasedPartitioner.
class KeyFields {
 public:
  // Fails on options that are not of that form.
  KeyFields(std::string_view options, std::string separator);

  // Bytes that sort as the key should. A numeric field counts as the decimal number that it starts with, or
  // zero.
  std::string sort_key(std::string_view key) const;
  std::int32_t hash_code(std::string_view key) const;

 private:
  // Fields and characters count from one. A zero end means the end of the key, or of the field.
  struct Range {
    std::size_t first_field = 1;
    std::size_t first_char = 1;
    std::size_t last_field = 0;
    std::size_t last_char = 0;
    bool is_numeric = false;
    bool is_reversed = false;
  };

  static Range parse_range(const std::string& text);
  struct Field {
    std::size_t start;
    std::size_t length;
  };
  std::optional<Field> find_field(std::string_view key, std::size_t number) const;
  std::optional<std::string_view> select(std::string_view key, const Range& range) const;

  std::string separator_;
  std::vector<Range> ranges_;
};

}  // namespace mrlab
