#pragma once

#include "grading/grade.h"

namespace mrlab {

// Each student's feedback and the class's summary, as Markdown and as HTML, and the runs that the feedback
// names.
void write_reports(const Lesson& lesson, const GradedClass& graded, const Path& folder);

// Who needs the teacher's attention, and why.
struct Listing {
  std::string heading;
  std::vector<std::string> lines;
};
std::vector<Listing> listings_of(const GradedClass& graded);

// Gradescope's results.json.
std::string gradescope_results(const Grade& grade);

}  // namespace mrlab
