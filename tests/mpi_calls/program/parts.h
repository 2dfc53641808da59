/* A program that makes every MPI call that has an `spmd` operation, and prints what it gets.
 * It runs on four processes, and prints nothing that MPI leaves to the library or to timing. */
#ifndef PARTS_H
#define PARTS_H

#include <mpi.h>

enum {
    SIZE = 4
};

extern int rank;

void show(const char *label, const int *values, int count);
void show_one(const char *label, long value);
/* Fills the array with numbers that differ between processes and positions. */
void fill(int *values, int count);
/* A peer as a number that is the same with every mpi.h. */
int name_peer(int peer);

void run_collectives(void);
void run_messages(void);
void run_requests(void);
void run_communicators(void);
void run_datatypes(void);

#endif
