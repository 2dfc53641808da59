#include "grid.h"

double relax(int rank, int step)
{
    return (rank + 1.0) / (step + 1.0);
}
