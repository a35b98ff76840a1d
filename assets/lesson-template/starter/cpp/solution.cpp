#include "runtime/job.h"

// Pass your job to driver.run().
void drive(mrlab::Driver& /*driver*/) {}
