#include "examples/catalog.h"

#include <array>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "example_sources.h"
#include "examples/jobs.h"

namespace mrlab {
namespace {

struct CatalogEntry {
  std::string_view name;
  Job (*make)();
  std::string_view source;
};

constexpr std::array catalog = {CatalogEntry{"wordcount", wordcount_job, wordcount_source}};

}  // namespace

BuiltInJob built_in_job(std::string_view name) {
  std::vector<std::string_view> names;
  for (const CatalogEntry& entry : catalog) {
    if (entry.name == name) return {entry.make(), entry.source};
    names.push_back(entry.name);
  }
  fail("there is no built-in job {}; the nearest is {}", in_quotes(name), nearest_name(name, names));
}

}  // namespace mrlab
