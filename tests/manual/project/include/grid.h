#ifndef GRID_H
#define GRID_H

/* Relaxes this process's part of the grid, and returns its residual. */
double relax(int rank, int step);

#endif
