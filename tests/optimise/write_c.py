"""The program of some random loops, as C that calls OpenSHMEM."""

from loops import LENGTH, MIDDLE, PRIVATE, SYMMETRIC

OBJECTS = (*SYMMETRIC, *PRIVATE, "staged", "inbox")
PROLOGUE = f"""#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
typedef unsigned long word;
static long global[{LENGTH}], staged[{LENGTH}], inbox[{LENGTH}];
/* Some loops take their arrays and bounds from here. */
static struct {{ long *s, *t, *x, *y; int pe, k, end[3]; }} given;
static int global_step0, global_step1, global_step2;
static void nothing(void) {{}}
static word digest(const long *a, word h) {{
    for (int i = 0; i < {LENGTH}; i++) h = h * 1000003 + (word)a[i];
    return h;
}}
static void fill(long *a, long start) {{
    for (int i = 0; i < {LENGTH}; i++) a[i] = start + i;
}}
"""


def write_access(loop, access, prefix):
    counters = [f"i{level}" for level in range(len(loop.ranges))]
    index = str(MIDDLE + access.offset) + "".join(
        f" + {prefix + step if step == 'k' else step} * {counter}"
        for step, counter in zip(access.steps, counters))
    place = f"{prefix}{access.array}[({index}){' ^ 5' * access.is_scattered}]"
    target = f"({counters[-1]} + 40) % {loop.period}" if loop.period else f"{prefix}pe"
    if not access.writes:
        text = f"v = shmem_long_g(&{place}, {target});" if access.is_remote else f"v = {place};"
    else:
        text = f"shmem_long_p(&{place}, v, {target});" if access.is_remote else f"{place} = v;"
    text = f"if ({counters[-1]} & 1) " * access.is_conditional + text
    return text + " v = (long)(h = h * 31 + (word)v + 1);" * loop.computes


def write_function(number, loop):
    prefix = "given." if loop.is_inlined else ""
    kind = "long" if loop.width == 64 else "unsigned" if loop.form == 3 else "int"
    transfer = {"get": "shmem_long_get(inbox, staged, 8, pe);",
                "put": "shmem_long_put(staged, inbox, 200, pe);", "": ""}[loop.transfer[:3]]
    if transfer:
        transfer += " for (int j = 0; j < 4; j++) global[j] += j;"
        transfer += " global[0] += inbox[1];"
    lines = [f"static word loop{number}(long *s, long *t, long *x, long *y, int pe, int k, "
             "int end0, int end1, int end2) {", f"word h = 7; {kind} i0;",
             transfer * loop.transfer.endswith("before")]
    for level, (first, count, step) in enumerate(loop.ranges):
        end = f"given.end[{level}]" if prefix else f"end{level}"
        end = first + count * step if loop.is_constant else end
        test = (f"!= ({kind}){end}" if loop.form == 3 else
                f"{'<=' if step > 0 else '>='} {end} - ({step})" if loop.form == 2 else
                f"{'<' if step > 0 else '>'} {end}")
        if loop.form == 1 and not loop.is_constant:
            lines.insert(2, f"volatile int unknown{level} = {step}; "
                            f"int step{level} = global_step{level} = unknown{level};")
            step = f"global_step{level}" if prefix else f"step{level}"
        lines.append(f"for ({kind * bool(level)} i{level} = {first}; i{level} {test}; "
                     f"i{level} += {step})")
    lines += ["{", "long v = (long)h;",
              *(write_access(loop, access, prefix) for access in loop.accesses),
              {"": "", "call": "nothing();", "fence": "shmem_fence();"}[loop.obstacle], "}",
              transfer * loop.transfer.endswith("after"), "return h + (word)i0;", "}"]
    return lines


def write_call(number, loop, processes):
    ends = [first + count * step for first, count, step in loop.ranges] + [0, 0]
    values = [*(f"{memory} + {offset}" for memory, offset in loop.memory.values()),
              (loop.caller + loop.distance) % processes, loop.k, *ends[:3]]
    fields = ("s", "t", "x", "y", "pe", "k", "end[0]", "end[1]", "end[2]")
    return [*(f"given.{name} = {value};" for name, value in zip(fields, values)),
            f"h = me == {loop.caller} ? loop{number}({', '.join(map(str, values))}) : 0;",
            "shmem_barrier_all();", *(f"h = digest({name}, h);" for name in OBJECTS),
            f'printf("loop {number} rank %d: %lu\\n", me, h);', "fflush(stdout);",
            "shmem_barrier_all();"]


def write_c(loops, processes):
    lines = [line for number, loop in enumerate(loops) for line in write_function(number, loop)]
    lines += ["int main(void) {", "shmem_init();", "int me = shmem_my_pe(); word h;",
              *(f"long *{name} = shmem_malloc({8 * LENGTH});" for name in SYMMETRIC[:2]),
              *(f"long *{name} = malloc({8 * LENGTH});" for name in PRIVATE),
              *(f"fill({name}, me * 100000 + {1000 * place});"
                for place, name in enumerate(OBJECTS)), "shmem_barrier_all();"]
    for number, loop in enumerate(loops):
        lines += write_call(number, loop, processes)
    return PROLOGUE + "\n".join([*lines, "shmem_finalize();", "return 0;", "}", ""])
