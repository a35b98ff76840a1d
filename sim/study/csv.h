#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mrlab {

// Quoted if need be. What a spreadsheet would take for a formula gets an apostrophe first.
std::string csv_field(std::string text);

// A table as spreadsheets save it, with commas, semicolons or tabs.
struct Csv {
  using Row = std::vector<std::string>;

  // Passes over blank lines. Fails on a quote that is never closed.
  static Csv parse(std::string_view text);
  // Cells are written as they are; those from users must have gone through as_text().
  std::string text() const;
  static std::string as_text(std::string cell);

  std::vector<Row> rows;
  char separator = ',';
};

}  // namespace mrlab
