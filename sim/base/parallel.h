#pragma once

#include <functional>

namespace mrlab {

// Calls work(0) ... work(count - 1) on up to `threads` threads, the caller's among them. After a failure no
// more calls start, and the exception of the lowest index is thrown.
void parallel_for(int count, int threads, const std::function<void(int)>& work);

}  // namespace mrlab
