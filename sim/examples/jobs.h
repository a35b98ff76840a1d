#pragma once

#include "runtime/job.h"

namespace mrlab {

Job wordcount_job();

void drive_wordcount(Driver& driver);
void drive_grep(Driver& driver);
void drive_sort(Driver& driver);
void drive_inverted_index(Driver& driver);
void drive_mean(Driver& driver);
void drive_top_n(Driver& driver);
void drive_secondary_sort(Driver& driver);
void drive_join(Driver& driver);
void drive_pagerank(Driver& driver);

}  // namespace mrlab
