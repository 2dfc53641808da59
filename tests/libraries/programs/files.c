/* Writes a file, and reads it and standard input in every way. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void read_formatted(FILE *file)
{
    char key[16] = "";
    char rest[32] = "";
    int number = 0;
    double real = 0;
    int count = fscanf(file, "%15[a-z] = %d ,%lf\n", key, &number, &real);
    printf("%d %s %d %g at %ld\n", count, key, number, real, ftell(file));
    printf("%d", fscanf(file, "%d", &number));
    printf(" %d [%s]\n", fscanf(file, "%*s %31[^\n]", rest), rest);
    while (fgets(key, 6, file))
        printf("<%s>", key);
    printf("%d %d\n", feof(file) != 0, fscanf(file, "%d", &number));
}

static void read_unformatted(FILE *file)
{
    char *line = NULL;
    size_t room = 0;
    char bytes[8] = "";
    rewind(file);
    printf("%c", ungetc(fgetc(file) + 1, file));
    for (long length = 0; (length = getline(&line, &room, file)) > 0;)
        printf("%ld %s", length, line);
    free(line);
    printf("%d", fseek(file, -5, SEEK_END));
    printf(" %zu %s\n", fread(bytes, 2, 3, file), bytes);
}

static void use_descriptors(void)
{
    char bytes[8] = "";
    int file = open("data", O_RDWR);
    printf("%ld", (long)lseek(file, 2, SEEK_SET));
    printf(" %ld", (long)write(file, "ZZ", 2));
    printf(" %ld", (long)lseek(file, 0, SEEK_SET));
    printf(" %ld %s", (long)read(file, bytes, 7), bytes);
    printf(" %d\n", close(file));
}

int main(void)
{
    FILE *file = fopen("data", "w");
    if (!file || fprintf(file, "steps = %d, %.2f\nname some words\n", 12, 0.25) < 0 || fclose(file))
        return 1;
    file = fopen("data", "a+");
    if (!file || fputs("a longer line\n", file) < 0 || fwrite("end", 1, 3, file) != 3)
        return 1;
    rewind(file);
    read_formatted(file);
    read_unformatted(file);
    printf("%d\n", fclose(file));
    use_descriptors();
    printf("%d", remove("data"));
    if (!fopen("data", "r"))
        printf(" %d %s\n", errno == ENOENT, strerror(errno));
    perror("data");
    for (int number = 0; scanf("%d", &number) == 1;)
        printf("%d\n", 2 * number);
    printf("%c\n", getchar());
    return 0;
}
