/* The table of explanations, and the command that prints them. */
#include "tools/explain.h"

#include "tools/render.h"
#include "tools/rule_examples.h"
#include "tools/terminal.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_WIDTH = 80,
    SUMMARY_COLUMN = 21,
    INDENT = 4,
};

static const struct explanation explanations[] = {
    {"collective-order", SPMD_SEVERITY_ERROR,
     "Collectives are matched by their order alone, and each may wait for every member. If one "
     "process skips a call, the job hangs, or its next collective is paired with the wrong one and "
     "data is silently wrong. Creating or freeing a communicator, symmetric allocation and "
     "finalize are collectives too.",
     "Move the collective out of the branch or loop that differs between processes, or have them "
     "agree on the condition first, with an allreduce or a broadcast. If only some should take "
     "part, split the communicator.",
     example_collective_order_faulty, example_collective_order_mended},
    {"collective-argument", SPMD_SEVERITY_ERROR,
     "Libraries rarely compare these arguments. With different roots or amounts the call may hang "
     "or overwrite memory, and with different operators or types it gives wrong numbers.",
     "Compute the argument from values that all members share, or broadcast it first. If amounts "
     "really differ, agree on the largest.",
     example_collective_argument_faulty, example_collective_argument_mended},
    {"deadlock", SPMD_SEVERITY_ERROR,
     "None of the waiting processes can go on, so the job hangs until it is killed. A standard "
     "send may wait for its receiver: a program that works only while sends are buffered gets a "
     "warning, because it hangs with larger messages or another library.",
     "Start receives without blocking before the sends, use sendrecv, or let one side of each "
     "pair send first. Call the collectives of different communicators and models in one order "
     "on all processes.",
     example_deadlock_faulty, example_deadlock_mended},
    {"message", SPMD_SEVERITY_ERROR,
     "A message that nobody receives is lost data, and may block its sender. One that is longer "
     "than the receive allows ends the job, and one that is received as another type is "
     "reinterpreted without notice.",
     "Give each send one receive with the same communicator, tag and element type, and a count "
     "at least as large.",
     example_message_faulty, example_message_mended},
    {"request", SPMD_SEVERITY_ERROR,
     "Until its request is complete, a non-blocking operation may read or write its buffers at "
     "any time, or may not have begun. Results then depend on timing, and often look right in "
     "small runs.",
     "Complete each request exactly once, with a wait or a successful test, before its handle is "
     "overwritten and before finalize. Until then, do not change or free what it sends, nor "
     "touch what it receives.",
     example_request_faulty, example_request_mended},
    {"invalid-argument", SPMD_SEVERITY_ERROR,
     "At best the library ends the job. It cannot see the size of a buffer or that a handle was "
     "freed, so those faults corrupt memory. Many show only at some process counts.",
     "Keep ranks and roots from 0 to the size less one, and use the null peer for a missing "
     "neighbour. Test for the null communicator after a split. Size the buffers of gather, "
     "scatter and all-to-all for all members.",
     example_invalid_argument_faulty, example_invalid_argument_mended},
    {"lifecycle", SPMD_SEVERITY_ERROR,
     "Outside init and finalize the library has no state to work with, and a launcher takes an "
     "end without finalize for a crash. A handle that is lost can never be freed, and libraries "
     "have only so many.",
     "Call init first and finalize last on every path, or end the whole job with abort. Destroy "
     "a communicator before its last handle is overwritten or goes out of scope.",
     example_lifecycle_faulty, example_lifecycle_mended},
    {"incomplete", SPMD_SEVERITY_WARNING,
     "Code that the verifier cannot see or model may call any collective. The program may be "
     "right, but it is not verified, and faults behind this place may be missed.",
     "Give the definition of the function as another input, or write the communication with "
     "operations that the verifier knows. With --fail-on=error, such warnings do not fail a "
     "build.",
     example_incomplete_faulty, example_incomplete_mended},
};

const struct explanation *find_explanation(size_t index)
{
    assert(index < LENGTH_OF(explanations) &&
           !strcmp(explanations[index].rule, spmd_rule_get_name(index)));
    return &explanations[index];
}

/* Fills lines from `margin`, where the first already stands. */
static void print_wrapped(const char *text, int margin)
{
    int column = margin;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > margin && column + 1 + length > PAGE_WIDTH)
            column = printf("\n%*s", margin, "") - 1;
        column += printf("%s%.*s", column > margin ? " " : "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_heading(const char *heading)
{
    putchar('\n');
    put_styled(stdout, STYLE_BOLD, heading);
    putchar('\n');
}

static void print_paragraph(const char *heading, const char *text)
{
    print_heading(heading);
    print_wrapped(text, printf("%*s", INDENT, ""));
}

static void print_example(const char *heading, const char *text)
{
    print_heading(heading);
    while (*text) {
        int length = (int)strcspn(text, "\n");
        printf("%*s%.*s\n", INDENT, "", length, text);
        text += length + (text[length] == '\n');
    }
}

static void print_explanation(size_t index)
{
    const struct explanation *explanation = find_explanation(index);
    put_styled(stdout, STYLE_BOLD, explanation->rule);
    putchar('\n');
    char *summary = format_text("%s.", spmd_rule_get_summary(index));
    print_paragraph("What it finds", summary);
    free(summary);
    print_paragraph("Why it matters", explanation->reason);
    print_paragraph("What to do", explanation->remedy);
    print_example("Faulty", explanation->faulty);
    print_example("Mended", explanation->mended);
}

static void list_rules(void)
{
    for (size_t i = 0; spmd_rule_get_name(i); i++)
        print_wrapped(spmd_rule_get_summary(i),
                      printf("%-*s", SUMMARY_COLUMN, spmd_rule_get_name(i)));
    printf("\n'%s explain RULE' describes one, with examples.\n", tool_name);
}

int explain_command(struct request *request)
{
    const struct string_list *names = &request->inputs;
    if (!names->count) {
        list_rules();
        return STATUS_CLEAN;
    }
    if (names->count > 1) {
        complain("'explain' takes one rule, not %zu", names->count);
        return STATUS_TROUBLE;
    }
    size_t index = 0;
    if (spmd_rule_find(request->context, names->items[0], &index) != SPMD_OK) {
        print_failure(request);
        return STATUS_TROUBLE;
    }
    print_explanation(index);
    return STATUS_CLEAN;
}
