/* Strings that replace others, whose remaining bytes no function on strings reads. */
#include "cases.h"

#include <stdio.h>

struct material {
    double mass;
    char lattice[8];
    char name[4];
};

CASE(name_sent_in_a_struct)
{
    struct material *kept = malloc(sizeof *kept);
    struct material sent;
    if (rank == 0) {
        strcpy(kept->lattice, size > 1 ? "FCC" : "BCC");
        strcpy(sent.lattice, kept->lattice);
        strcpy(sent.name, "Cu");
    } else {
        strcpy(kept->lattice, "none");
        strcpy(sent.lattice, "none");
        strcpy(sent.name, "");
    }
    MPI_Bcast(&sent, FAULT(1) ? sizeof sent.mass : sizeof sent, MPI_BYTE, 0, WORLD);
    if (!FAULT(2) || rank == 0)
        strcpy(kept->lattice, sent.lattice);
    strcpy(kept->name, sent.name);
    AGREE(strcmp(kept->lattice, "FCC") == 0);
    free(kept);
}

CASE(string_over_a_longer_one)
{
    char text[16];
    strcpy(text, rank ? "some other" : "some first");
    strcpy(text, "ab");
    if (FAULT(1))
        text[2] = ' ';
    AGREE(strchr(text, 'f'));
    AGREE(FAULT(2) && text[5] == 'f');
    AGREE(FAULT(3) && strcmp(text + 5, "first"));
    AGREE(FAULT(4) && memcmp(text, "ab\0e first", 10));
}

CASE(string_built_in_steps)
{
    char text[32];
    strcpy(text, rank ? "other" : "first");
    snprintf(text, FAULT(1) ? 0 : sizeof text, "run%d", FAULT(2) ? rank : 0);
    strcat(text, FAULT(3) && rank ? ".tmp" : ".out");
    AGREE(strcmp(text, "run0.out") == 0 || strcmp(text, "first.out") == 0);
}

CASE(string_without_an_end)
{
    char text[16];
    strcpy(text, rank ? "other" : "first");
    if (FAULT(1))
        strncpy(text, "abc", 3);
    else
        strcpy(text, "abc");
    AGREE(strcmp(text, "abcst"));
}

CASE(one_of_two_strings)
{
    char texts[2][8];
    for (int i = 0; i < 2; i++)
        strcpy(texts[i], rank ? "other" : "first");
    strcpy(texts[size % 2], "same");
    AGREE(strcmp(texts[FAULT(1) ? size / 2 % 2 : size % 2], "first"));
}
