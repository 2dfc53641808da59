/* The part of OpenSHMEM 1.5 that the tests use, with the constants of Sandia's library. */
#ifndef TESTS_SHMEM_1_5_H
#define TESTS_SHMEM_1_5_H

#include <stddef.h>
#include <stdint.h>

typedef struct team *shmem_team_t;
typedef struct context *shmem_ctx_t;
extern shmem_team_t SHMEM_TEAM_WORLD, SHMEM_TEAM_SHARED;
extern shmem_ctx_t SHMEM_CTX_DEFAULT;

#define SHMEM_TEAM_INVALID NULL
#define SHMEM_CMP_EQ 1
#define SHMEM_CMP_NE 2
#define SHMEM_CMP_GT 3
#define SHMEM_CMP_GE 4
#define SHMEM_CMP_LT 5
#define SHMEM_CMP_LE 6
#define SHMEM_SIGNAL_SET 0
#define SHMEM_SIGNAL_ADD 1

void shmem_init(void);
void shmem_finalize(void);
int shmem_my_pe(void);
int shmem_n_pes(void);
void shmem_barrier_all(void);
void shmem_sync_all(void);
void shmem_quiet(void);

int shmem_team_my_pe(shmem_team_t);
int shmem_team_n_pes(shmem_team_t);
int shmem_team_translate_pe(shmem_team_t, int, shmem_team_t);
int shmem_team_split_strided(shmem_team_t, int, int, int, const void *, long, shmem_team_t *);
int shmem_team_split_2d(shmem_team_t, int, const void *, long, shmem_team_t *, const void *, long,
                        shmem_team_t *);
void shmem_team_destroy(shmem_team_t);
int shmem_team_sync(shmem_team_t);
int shmem_team_create_ctx(shmem_team_t, long, shmem_ctx_t *);
int shmem_ctx_get_team(shmem_ctx_t, shmem_team_t *);
void shmem_ctx_destroy(shmem_ctx_t);

int shmem_int_broadcast(shmem_team_t, int *, const int *, size_t, int);
int shmem_broadcastmem(shmem_team_t, void *, const void *, size_t, int);
int shmem_int_collect(shmem_team_t, int *, const int *, size_t);
int shmem_int_fcollect(shmem_team_t, int *, const int *, size_t);
int shmem_int_alltoall(shmem_team_t, int *, const int *, size_t);
int shmem_int_alltoalls(shmem_team_t, int *, const int *, ptrdiff_t, ptrdiff_t, size_t);
int shmem_int_sum_reduce(shmem_team_t, int *, const int *, size_t);
int shmem_uint_max_reduce(shmem_team_t, unsigned *, const unsigned *, size_t);

void shmem_int_p(int *, int, int);
void shmem_ctx_int_p(shmem_ctx_t, int *, int, int);
void shmem_int_put_signal(int *, const int *, size_t, uint64_t *, uint64_t, int, int);
void shmem_ctx_putmem_signal_nbi(shmem_ctx_t, void *, const void *, size_t, uint64_t *, uint64_t,
                                 int, int);
uint64_t shmem_signal_wait_until(uint64_t *, int, uint64_t);
uint64_t shmem_signal_fetch(const uint64_t *);
void shmem_int_atomic_fetch_add_nbi(int *, int *, int, int);
void shmem_int_atomic_compare_swap_nbi(int *, int *, int, int, int);
void shmem_int_wait_until_all(int *, size_t, const int *, int, int);
size_t shmem_int_wait_until_any(int *, size_t, const int *, int, int);
size_t shmem_int_wait_until_some_vector(int *, size_t, size_t *, const int *, int, int *);
int shmem_int_test_all(int *, size_t, const int *, int, int);
size_t shmem_int_test_any(int *, size_t, const int *, int, int);
size_t shmem_int_test_some(int *, size_t, size_t *, const int *, int, int);

#endif
