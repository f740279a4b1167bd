/* Preloaded into the subject, to make every sync take 300 ms more, as on a poor memory card. */
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int file) { usleep(300000); return syscall(SYS_fsync, file); }
int fdatasync(int file) { usleep(300000); return syscall(SYS_fdatasync, file); }
