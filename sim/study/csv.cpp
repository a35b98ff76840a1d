#include "study/csv.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/error.h"

namespace mrlab {
namespace {

// A spreadsheet may guess another separator than the one that was meant, but a decimal comma must stay bare.
std::string quoted(const std::string& cell, char separator = ',') {
  return cell.find_first_of(separator == ';' ? ";\t\"\r\n" : ",;\t\"\r\n") == std::string::npos
             ? cell
             : '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

// `text` begins after the opening quote.
std::string take_quoted(std::string_view& text, std::size_t row) {
  std::string cell;
  while (true) {
    const std::size_t quote = text.find('"');
    if (quote == std::string_view::npos) fail("a quote in row {} is never closed", row);
    cell += text.substr(0, quote);
    text.remove_prefix(quote + 1);
    if (!text.starts_with('"')) return cell;
    cell += '"';
    text.remove_prefix(1);
  }
}

}  // namespace

std::string Csv::as_text(std::string cell) {
  double number = 0;
  const bool is_formula = !cell.empty() &&
                          std::string_view("=+-@\t\r").find(cell[0]) != std::string_view::npos &&
                          !absl::SimpleAtod(cell, &number);
  return is_formula ? "'" + cell : cell;
}

std::string csv_field(std::string text) { return quoted(Csv::as_text(std::move(text))); }

Csv Csv::parse(std::string_view text) {
  // Excel may put a line of its own first.
  if (text.starts_with("sep=")) text.remove_prefix(std::min<std::size_t>(5, text.size()));
  text.remove_prefix(std::min(text.find_first_not_of("\r\n"), text.size()));
  const std::string_view heading = text.substr(0, text.find_first_of("\r\n"));
  Csv table{{{""}}, std::ranges::max({',', ';', '\t'}, {}, [&](char mark) {
              return std::ranges::count(heading, mark);
            })};
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(1);
    Row& row = table.rows.back();
    if (letter == '"' && row.back().empty()) {
      row.back() = take_quoted(text, table.rows.size());
    } else if (letter == table.separator) {
      row.emplace_back();
    } else if (letter == '\n' || letter == '\r') {
      table.rows.push_back({""});
    } else {
      row.back() += letter;
    }
  }
  std::erase_if(table.rows, [](const Row& row) {
    return std::ranges::all_of(
        row, [](const std::string& cell) { return cell.find_first_not_of(" \t") == std::string::npos; });
  });
  for (Row& row : table.rows) row.resize(std::max(row.size(), table.rows.front().size()));
  return table;
}

std::string Csv::text() const {
  std::string text;
  for (const Row& row : rows) {
    for (const std::string& cell : row)
      text += quoted(cell, separator) + (&cell == &row.back() ? "\r\n" : std::string(1, separator));
  }
  return text;
}

}  // namespace mrlab
