/* Sorting, searching, and what runs at exit. */
#include <stdio.h>
#include <stdlib.h>

struct item {
    int key;
    int serial;
};

static int compare(const void *left, const void *right)
{
    const struct item *first = left;
    const struct item *second = right;
    return first->key != second->key ? first->key - second->key : first->serial - second->serial;
}

static void first_handler(void)
{
    puts("registered first");
}

static void second_handler(void)
{
    puts("registered second");
}

int main(int count, char **words)
{
    struct item items[40];
    if (atexit(first_handler) || atexit(second_handler))
        return 1;
    for (int length = 0; length <= 40; length += 1 + length / 4) {
        for (int i = 0; i < length; i++)
            items[i] = (struct item){(i * 37 + length) % 11, i};
        qsort(items, (size_t)length, sizeof *items, compare);
        for (int i = 0; i < length; i++)
            printf("%d.%d ", items[i].key, items[i].serial);
        for (int key = 0; key < 11; key++) {
            const struct item *found =
                bsearch(&(struct item){key, 2}, items, (size_t)length, sizeof *items, compare);
            printf("%ld ", found ? (long)(found - items) : -1L);
        }
        puts("");
    }
    if (count > 1 && words[1][0] == '-')
        exit(0);
    return 0;
}
