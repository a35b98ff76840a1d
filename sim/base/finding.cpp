#include "base/finding.h"

#include <fmt/core.h>

#include "base/utf8.h"

namespace mrlab {

std::string text_of(std::span<const Finding> findings) {
  std::string text;
  for (const Finding& finding : findings) {
    text += fmt::format("\n{} [{}]: {}\n", name_of(finding.severity), printable(finding.id),
                        printable(finding.message));
    for (const auto& [label, line] :
         {std::pair("seen:", &finding.evidence), {"at:", &finding.source_line}, {"fix:", &finding.fix}}) {
      if (!line->empty()) text += fmt::format("  {:<6}{}\n", label, printable(*line));
    }
  }
  return text.empty() ? text : text + "\n";
}

}  // namespace mrlab
