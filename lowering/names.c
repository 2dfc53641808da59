/* Turns the IR's names into identifiers that clash with nothing. */
#include "lowering/names.h"

enum {
    LONGEST_HINT = 128
};

struct claim {
    const char *name;
    uint32_t function; /* The one that has it, or 0 for the whole file. */
    uint32_t suffix;   /* The last that was tried to tell a namesake apart. */
};

static const char *const reserved_words[] = {
#include "lowering/reserved_words.def"
};

/* These come with each of `math_suffixes`. */
static const char math_words[] =
    "acos acosh asin asinh atan atan2 atanh canonicalize cbrt ceil copysign cos cosh drem erf erfc "
    "exp exp10 exp2 expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma hypot ilogb isinf "
    "isnan j0 j1 jn ldexp lgamma llogb llrint llround log log10 log1p log2 logb lrint lround modf "
    "nan nearbyint nextafter nextdown nexttoward nextup pow remainder remquo rint round roundeven "
    "scalb scalbln scalbn significand sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn "
    "cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow cproj "
    "creal csin csinh csqrt ctan ctanh ";
static const char *const math_suffixes[] = {"", "f", "l"};

/* CUDA's vector types, with each of `vector_suffixes`. */
static const char vector_words[] =
    "char uchar short ushort int uint long ulong longlong ulonglong float double ";
static const char *const vector_suffixes[] = {"1", "2", "3", "4", "4_16a", "4_32a"};

/* The run time and the communication libraries own every name that starts like this. */
static const char *const reserved_prefixes[] = {
    "spmd_", "mpi_", "ompi_", "opal_", "smpi_", "sg_", "xbt_", "shmem", "pshmem", "nccl", "cuda",
};

static bool is_named(const void *item, const void *name)
{
    return !strcmp(((const struct claim *)item)->name, name);
}

/* The record of a name, which is free if it is new. */
static struct claim *claim_for(struct c_names *names, const char *name)
{
    uint64_t hash = spmd_hash_bytes(0, name, strlen(name));
    struct claim *claim = spmd_set_find(&names->taken, hash, is_named, name);
    if (!claim) {
        claim = NEW(names->arena, struct claim);
        *claim = (struct claim){name, UINT32_MAX, 0};
        spmd_set_add(names->arena, &names->taken, hash, claim);
    }
    return claim;
}

static void reserve(struct c_names *names, const char *words, const char *suffix)
{
    for (const char *end; (end = strchr(words, ' ')); words = end + 1) {
        const char *name = spmd_format(names->arena, "%.*s%s", (int)(end - words), words, suffix);
        claim_for(names, name)->function = 0;
    }
}

void spmd_reserve_c_names(struct c_names *names)
{
    for (size_t i = 0; i < COUNT_OF(reserved_words); i++)
        reserve(names, reserved_words[i], "");
    for (size_t i = 0; i < COUNT_OF(math_suffixes); i++)
        reserve(names, math_words, math_suffixes[i]);
    for (size_t i = 0; i < COUNT_OF(vector_suffixes); i++)
        reserve(names, vector_words, vector_suffixes[i]);
}

/* Macros start with two capitals, or have an underscore after the first; types end in `_t`. */
static bool belongs_to_headers(const char *name, size_t length)
{
    if (name[0] == '_' || (length > 2 && !strcmp(name + length - 2, "_t")))
        return true;
    if (name[0] >= 'A' && name[0] <= 'Z')
        return name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z');
    for (size_t i = 0; i < COUNT_OF(reserved_prefixes); i++)
        if (!strncmp(name, reserved_prefixes[i], strlen(reserved_prefixes[i])))
            return true;
    return false;
}

static const char *identifier_like(const struct c_names *names, const char *hint)
{
    struct spmd_arena *arena = names->arena;
    char name[LONGEST_HINT + 1] = "";
    size_t length = 0;
    for (; hint[length] && length < LONGEST_HINT; length++)
        name[length] = (char)(is_word_character(hint[length]) ? hint[length] : '_');
    if (!length || (name[0] >= '0' && name[0] <= '9'))
        return spmd_format(arena, "v%s", name);
    if (names->prefixes_all || belongs_to_headers(name, length))
        return spmd_format(arena, "v_%s", name);
    return spmd_copy(arena, name, length + 1);
}

static bool is_taken(const struct c_names *names, const struct claim *claim)
{
    return claim->function == 0 || claim->function == names->function;
}

const char *spmd_claim_c_name(struct c_names *names, enum c_scope scope, const char *hint)
{
    struct claim *first = claim_for(names, identifier_like(names, hint));
    struct claim *claim = first;
    if (!is_taken(names, first))
        first->suffix = 0;
    while (is_taken(names, claim))
        claim = claim_for(names, spmd_format(names->arena, "%s_%u", first->name, ++first->suffix));
    claim->function = scope == SCOPE_FILE ? 0 : names->function;
    return claim->name;
}
