/* Running a case under Open MPI's launcher. The ranks need nothing from the MPI library itself. */
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

static const char FOLDER_VARIABLE[] = "TEST_RANKS_FOLDER";

const char *ranks_folder(void) { return getenv(FOLDER_VARIABLE); }

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

int fork_ranks(const char *name) {
  if (ranks_folder()) {
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    CHECK(rank);
    return atoi(rank);
  }
  if (system("mpirun --version 2>&1 | grep -Eq 'Open MPI|OpenRTE'") != 0) {
    fputs("skipped: Open MPI's mpirun is not installed\n", stderr);
    exit(77);
  }
  char folder[] = "/tmp/gpumem-ranks-XXXXXX", count[8], *self = realpath("/proc/self/exe", NULL);
  CHECK(self && mkdtemp(folder));
  setenv(FOLDER_VARIABLE, folder, 1);
  /* Two launchers that start together can trip over each other's session folders. */
  setenv("TMPDIR", folder, 1);
  snprintf(count, sizeof count, "%d", RANKS);

  char *arguments[12] = {"mpirun", "-n", count, "--oversubscribe", "--timeout", "50"};
  size_t used = 6;
  if (geteuid() == 0) arguments[used++] = "--allow-run-as-root";
  arguments[used++] = self;
  arguments[used++] = (char *)name;
  pid_t launcher;
  int status;
  CHECK(posix_spawnp(&launcher, arguments[0], NULL, NULL, arguments, environ) == 0);
  CHECK(waitpid(launcher, &status, 0) == launcher);
  CHECK(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
  free(self);
  CHECK_THAT(status, ==, 0);
  return -1;
}
