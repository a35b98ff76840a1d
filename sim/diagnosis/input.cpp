// Input that is not what the code takes it for.
#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "base/numbers.h"
#include "base/text.h"
#include "base/utf8.h"
#include "diagnosis/case.h"

namespace mrlab::diagnosis {
namespace {

constexpr std::size_t most_files_examined = 20;
constexpr std::string_view replacement = "\xEF\xBF\xBD";

// Two bytes to a character, as in GBK, EUC-KR and Big5. Latin-1 has its high bytes singly, among letters.
bool is_double_byte(std::string_view text) {
  int pairs = 0;
  int odd = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (static_cast<unsigned char>(text[at]) < 0x81) continue;
    ++(static_cast<unsigned char>(text[++at]) >= 0x80 ? pairs : odd);
  }
  return pairs > 2 * odd;
}

// Without a byte order mark: lines end in two bytes, and ASCII has a zero in every other.
bool looks_like_utf16(std::string_view text) {
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < text.size(); ++at) zeros[at % 2] += text[at] == 0 ? 1 : 0;
  return std::ranges::min(zeros) == 0 && std::ranges::max(zeros) > text.size() / 4 &&
         text.find('\n') != std::string_view::npos;
}

// Whether the code has made replacement characters of the input, has taken in zero bytes, or has failed on
// it.
bool has_misread(const JobWork& work) {
  const auto is_spoilt = [](const Pair& pair) {
    return pair.key.find('\0') != std::string::npos || pair.key.find(replacement) != std::string::npos ||
           pair.value.find(replacement) != std::string::npos;
  };
  return std::ranges::any_of(work.pairs, is_spoilt) ||
         (work.failed_task() && (work.failures.back().log.find("UnicodeDecodeError") != std::string::npos ||
                                 work.failures.back().log.find('\0') != std::string::npos));
}

void examine_encoding(Case& job, FileId file) {
  const std::string text = job.text_at(file);
  const std::string name = job.file_name(file);
  const bool has_mark = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  if (has_mark || looks_like_utf16(text)) {
    job.error(
        "utf16-input", "The input is UTF-16, and Hadoop reads all text as UTF-8.",
        name + (has_mark ? " starts with UTF-16's byte order mark." : " has a zero in every other byte."),
        "Save it as UTF-8, or convert it: iconv -f UTF-16 -t UTF-8");
    return;
  }
  std::string invalid;
  std::string first;
  int valid_lines = 0;
  const std::vector<std::string> lines =
      lines_of(text.substr(0, text.size() < 60'000 ? text.size() : text.rfind('\n')));
  for (const std::string& line : lines) {
    if (is_utf8(line)) {
      valid_lines +=
          static_cast<int>(std::ranges::any_of(line, [](char byte) { return (byte & 0x80) != 0; }));
    } else {
      invalid += line + "\n";
      if (first.empty()) first = line;
    }
  }
  if (invalid.empty() || text.find('\0') != std::string::npos) return;
  const std::string evidence = fmt::format("{} has the line {}.", name, in_quotes(first));
  if (is_double_byte(invalid) && std::ranges::count(invalid, '\n') > valid_lines) {
    job.error("gbk-input",
              "The input is in GBK or a similar encoding, but is read as UTF-8. Its characters all become "
              "U+FFFD, so different words turn into one.",
              evidence,
              "Convert the file: iconv -f GBK -t UTF-8. Or decode each line yourself: new "
              "String(line.getBytes(), 0, line.getLength(), \"GBK\").");
  } else if (!job.has("input-not-utf8")) {
    job.advise("input-not-utf8", "Some of the input is not UTF-8, and those bytes have become U+FFFD.",
               evidence, "Convert the file, say with iconv -f LATIN1 -t UTF-8.");
  }
}

// A file's lines as rows of fields, cut at what most of them have.
class Table {
 public:
  explicit Table(std::vector<std::string> all) : lines(std::move(all)) {
    const auto shares = [&](char mark) {
      return 2 * std::ranges::count_if(
                     lines,
                     [mark](const std::string& line) { return line.find(mark) != std::string::npos; }) >=
             std::ssize(lines);
    };
    for (const char mark : {'|', ';', ',', '\t'}) {
      if (shares(mark)) separator_ = mark;
    }
    std::map<std::size_t, int> widths;
    for (const std::string& line : lines) ++widths[fields(line).size()];
    for (int most = 0; const auto& [width, count] : widths) {
      if (count >= most && width > 0) std::tie(usual_width, most) = std::pair(width, count);
    }
  }

  // As Java's split() gives them: without empty ones at the end.
  std::vector<std::string> fields(const std::string& line) const {
    std::vector<std::string> all = absl::StrSplit(line, separator_);
    if (separator_ == ' ') std::erase(all, "");
    while (!all.empty() && absl::StripAsciiWhitespace(all.back()).empty()) all.pop_back();
    return all;
  }

  // The first line's words in the columns where the lines below have numbers.
  std::vector<std::string> headings() const {
    std::vector<std::string> found;
    const std::vector<std::string> first = fields(lines.front());
    for (std::size_t column = 0; column < first.size(); ++column) {
      const auto has_digit_first = [&](const std::string& line) {
        const std::vector<std::string> row = fields(line);
        return column < row.size() && RE2::PartialMatch(row[column], R"(^[\s"+-]*\d)");
      };
      if (!has_digit_first(lines.front()) &&
          3 * std::ranges::count_if(lines, has_digit_first) >= 2 * (std::ssize(lines) - 1) &&
          lines.size() > 1)
        found.emplace_back(absl::StripAsciiWhitespace(first[column]));
    }
    return found;
  }

  std::vector<std::string> lines;
  std::size_t usual_width = 0;

 private:
  char separator_ = ' ';
};

}  // namespace

void examine_input(Case& job) {
  if (!has_misread(job.job.work)) return;
  std::set<FileId> files;
  for (const Split& split : job.job.work.splits) {
    if (files.size() < most_files_examined) files.insert(split.file);
  }
  for (const FileId file : files) {
    if (job.job.file_uses[file].role == FileRole::input) examine_encoding(job, file);
  }
}

bool explain_bad_line(Case& job, TaskId map, const std::string& cause, std::string_view place) {
  const Split& split = job.job.work.splits[map];
  const auto remark = std::ranges::find_if(job.remarks, [&](const Remark& one) {
    return one.task == map && one.kind == "failed-record" && one.facts.size() == 3;
  });
  const bool is_known = remark != job.remarks.end();
  FileId file = split.file;
  if (is_known) {
    const auto named = std::ranges::find(job.job.layout.files, remark->facts[2], &HdfsFile::path);
    if (named != job.job.layout.files.end()) file = static_cast<FileId>(named - job.job.layout.files.begin());
  }
  const Table table(lines_of(job.text_at(file)));
  const std::string task = task_name(job.job, map);

  const std::vector<std::string> headings = table.headings();
  const auto is_quoted = [&](const std::string& word) {
    return !word.empty() && cause.find(word) != std::string::npos;
  };
  if (is_known ? remark->facts[0] == "0" && !headings.empty() &&
                     table.fields(table.lines.front()).size() == table.usual_width
               : split.offset == 0 && std::ranges::any_of(headings, is_quoted)) {
    job.error("csv-header-row", "The first line names the columns, and map() is given it like any other.",
              fmt::format("In {}, the code failed on line 1 of {}: {}.", task, job.file_name(file),
                          in_quotes(table.lines.front(), 80)),
              "Skip the record whose offset is 0 (in a script, the line that has these names), or remove the "
              "header. Do not skip each map's first line.",
              place);
    return true;
  }

  const auto is_short = [&](const std::string& line) {
    return table.fields(line).size() < table.usual_width;
  };
  std::string line;
  std::string where;
  if (is_known) {
    line = remark->facts[1];
    where = remark->facts[0] == "-1" ? "in" : fmt::format("at byte {} of", remark->facts[0]);
  } else {
    // A script does not say which line it had, so its words must fit.
    const std::vector<std::string> lines = lines_of(job.text_at(file, split.offset).substr(0, split.length));
    const auto found = std::find_if(lines.begin() + (split.offset > 0 ? 1 : 0), lines.end(), is_short);
    if (found == lines.end() || !RE2::PartialMatch(cause, "IndexError|not enough values|need more than|: ''"))
      return false;
    line = *found;
    where = split.offset > 0 ? "in" : fmt::format("on line {} of", found - lines.begin() + 1);
  }
  if (!is_short(line)) return false;
  job.error("blank-or-short-line", "The code takes every line to have all its fields, and one does not.",
            fmt::format("In {}, the line {} {} is {}, where the others have {}.", task, where,
                        job.file_name(file), table.fields(line).empty() ? "blank" : in_quotes(line, 80),
                        counted(static_cast<std::int64_t>(table.usual_width), "field")),
            "Check the number of fields before using them. Skip such lines, and count them in a counter.",
            place);
  return true;
}

}  // namespace mrlab::diagnosis
