/* Each idiom is compiled twice. With FAULTY, what it returns may differ between processes. */
#ifndef SPMD_TESTS_LIBRARIES_IDIOMS_H
#define SPMD_TESTS_LIBRARIES_IDIOMS_H

#ifdef FAULTY
#define EITHER(right, faulty) faulty
#else
#define EITHER(right, faulty) right
#endif

#ifdef __cplusplus
#define IDIOM(name) extern "C" int name(int count, char **words, int rank)
#else
#define IDIOM(name) int name(int count, char **words, int rank)
#endif

#endif
