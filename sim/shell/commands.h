#pragma once

#include "shell/call.h"

// FsShell's commands, by the file that has them.
namespace mrlab::shell {

// listing.cpp
void ls(Call& call);
void stat(Call& call);
void test(Call& call);
void find(Call& call);

// sizes.cpp
void du(Call& call);
void count(Call& call);
void df(Call& call);

// reading.cpp
void cat(Call& call);
void text(Call& call);
void head(Call& call);
void tail(Call& call);
void getmerge(Call& call);

// copying.cpp
void put(Call& call);
void move_from_local(Call& call);
void get(Call& call);
void cp(Call& call);
void mv(Call& call);
void append_to_file(Call& call);

// creating.cpp
void mkdir(Call& call);
void touchz(Call& call);
void touch(Call& call);

// attributes.cpp
void chmod(Call& call);
void chown(Call& call);
void chgrp(Call& call);
void setrep(Call& call);

// deleting.cpp
void rm(Call& call);
void rmdir(Call& call);
void expunge(Call& call);

}  // namespace mrlab::shell
