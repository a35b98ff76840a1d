// In a sandbox, mrlab has no environment to say this, and the leak check may not trace its own process.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }
