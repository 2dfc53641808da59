#ifndef SPMD_IMPORTER_CONTAINERS_H
#define SPMD_IMPORTER_CONTAINERS_H

#include "importer/program.h"

/* Needs the functions as clang left them, with their `optnone`. */
void make_sizes_explicit(struct program *program);

#endif
