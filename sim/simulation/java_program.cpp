#include "simulation/java_program.h"
namespace mrlab {
FinishedRun run_java_program(JobChain&, const std::map<std::string, ContentPtr>&, const JavaShell*) {
  fail("this mrlab cannot run Java programs");
}
}  // namespace mrlab
