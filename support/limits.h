/* The limits on input. Whatever passes one is refused with a message that names it. */
#ifndef SPMD_SUPPORT_LIMITS_H
#define SPMD_SUPPORT_LIMITS_H

enum {
    /* Regions within regions, also after structuring, until a context is told of its stack. */
    DEFAULT_REGION_DEPTH = 2048,
    MAX_REGION_DEPTH = 1 << 20,
    /* Code may recurse once for each level of regions, in frames that add up to less than this. It
     * may never recurse along calls, blocks or chains of values. */
    STACK_BYTES_PER_REGION = 4096,
    /* Loops within loops that are made of branches. Finding each level searches those in it. */
    MAX_BRANCH_LOOP_DEPTH = 2048,
    /* Types and attributes within each other. */
    MAX_TYPE_DEPTH = 128,
    /* Types and attributes in one, written out. Aliases could otherwise double it at each level. */
    MAX_TYPE_PARTS = 1 << 22,
    /* Operations, values, blocks, interned things, and the items of any vector. So a sum of two or
     * three such counts still fits 32 bits. */
    MAX_COUNT = 1 << 30,
    MAX_MEMREF_RANK = 32,
    MAX_MODELS = 16,
    MAX_SOURCE_BYTES = 2000 * 1000 * 1000,
    /* What the aliases of one text add where they are replaced by their definitions. */
    MAX_ALIAS_EXPANSION_BYTES = 256 * 1024 * 1024,
};

#endif
