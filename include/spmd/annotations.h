/* What a program can tell spmd-verify about itself. The verifier believes these claims, and counts
 * them in its report. Under an ordinary compiler they make no code and evaluate nothing, so a
 * project may keep a copy of this file. `comm` is an MPI_Comm. */
#ifndef SPMD_ANNOTATIONS_H
#define SPMD_ANNOTATIONS_H

#ifdef __SPMD_VERIFY__

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN: the names are reserved so that no program has them. */
void __spmd_same(const void *address, size_t bytes);
#if __has_include(<mpi.h>)
#ifdef __cplusplus
}
#endif
#include <mpi.h>
#ifdef __cplusplus
extern "C" {
#endif
void __spmd_same_on(MPI_Comm comm, const void *address, size_t bytes);
void __spmd_collective(MPI_Comm comm, const char *name);
#endif
/* NOLINTEND */

#ifdef __cplusplus
}
#endif

/* Here, the variable or field has the same value on all members of `comm`. */
#define SPMD_SAME(comm, lvalue) __spmd_same_on(comm, &(lvalue), sizeof(lvalue))
/* The same for the bytes that `pointer` points to. */
#define SPMD_SAME_BYTES(comm, pointer, bytes) __spmd_same_on(comm, pointer, bytes)
/* The same on all processes. It needs no MPI. */
#define SPMD_SAME_EVERYWHERE(lvalue) __spmd_same(&(lvalue), sizeof(lvalue))
/* As a function's first statement: all members of `comm` must call the function together. */
#define SPMD_COLLECTIVE(comm) __spmd_collective(comm, __func__)

#else

/* `sizeof` keeps the arguments checked and used. */
#define SPMD_SAME(comm, lvalue) ((void)sizeof((comm) == 0), (void)sizeof(&(lvalue)))
#define SPMD_SAME_BYTES(comm, pointer, bytes)                                                      \
    ((void)sizeof((comm) == 0), (void)sizeof(&*(const char *)(pointer)), (void)sizeof(bytes))
#define SPMD_SAME_EVERYWHERE(lvalue) ((void)sizeof(&(lvalue)))
#define SPMD_COLLECTIVE(comm) ((void)sizeof((comm) == 0))

#endif

#endif
