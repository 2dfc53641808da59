/* OpenMP, where the result does not depend on the number of threads. */
#include <stdio.h>

int main(void)
{
    long squares[100];
    long sum = 0;
    int singles = 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++)
        squares[i] = (long)i * i;
#pragma omp parallel
    {
#pragma omp for schedule(dynamic, 3) reduction(+ : sum)
        for (long i = 1; i < 100; i += 2)
            sum += squares[i];
#pragma omp for schedule(static, 7) reduction(+ : sum)
        for (int i = 0; i < 50; i++)
            sum += i;
#pragma omp single
        singles++;
    }
    printf("%ld %d\n", sum, singles);
    return 0;
}
