#include "examples/catalog.h"

#include "base/error.h"
#include "base/text.h"
#include "example_sources.h"
#include "examples/jobs.h"

namespace mrlab {

const BuiltIn& built_in(std::string_view name) {
  static const std::vector<BuiltIn> catalog = {
      {"wordcount", drive_wordcount, wordcount_source, {}},
      {"grep", drive_grep, grep_source, {"mapreduce.mapper.regex", "mapreduce.mapper.regexmapper..group"}},
      {"sort", drive_sort, sort_source, {}},
      {"inverted-index", drive_inverted_index, inverted_index_source, {}},
      {"mean", drive_mean, mean_source, {"mean.combiner"}},
      {"top-n", drive_top_n, std::string(top_n_source) + wordcount_source, {"top.n"}},
      {"secondary-sort", drive_secondary_sort, secondary_sort_source, {}},
      {"join", drive_join, join_source, {"join.left"}},
      {"pagerank", drive_pagerank, pagerank_source, {"pagerank.rounds"}},
  };
  std::vector<std::string_view> names;
  for (const BuiltIn& entry : catalog) {
    if (entry.name == name) return entry;
    names.push_back(entry.name);
  }
  fail("there is no built-in job {}; the nearest is {}", in_quotes(name), nearest_name(name, names));
}

}  // namespace mrlab
