/* Threads that allocate, write, check, free and trim in the background. Nothing that they do themselves would
 * break another thread's capture. */
#ifndef CHURN_H
#define CHURN_H

void churn_start(void);
/* Returns once the threads have made another `steps` replacements between them, every 16th with a trim. */
void churn_for(unsigned steps);
/* The threads free all their blocks, and end. */
void churn_stop(void);

#endif
