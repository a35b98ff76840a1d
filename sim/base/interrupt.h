#pragma once

// Ctrl-C for work that has no Monitor: the process ends at once, or as soon as its temporary folders have
// gone.
namespace mrlab::interrupt {

// For SIGINT, SIGTERM and SIGHUP. A signal that the caller ignores, as nohup does, stays ignored.
void handle_with(void (*handler)(int));
void end_after_cleaning_up(int signal);

// Around the life of something to clean up. The last release() ends a process that was interrupted.
void hold();
void release();
void throw_if_pending();

}  // namespace mrlab::interrupt
