#include "idioms.h"

#include <mpi.h>
#include <string>
#include <vector>

struct point {
    int x, y, z;
};

static int shared(int value)
{
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return value;
}

/* Only the root has anything in it. */
template <typename Container> static Container of_root(int rank)
{
    Container items;
    if (rank == 0)
        items = {1, 2, 3};
    return items;
}

IDIOM(broadcast_vector)
{
    auto items = of_root<std::vector<double>>(rank);
    int size = shared(items.size());
    items.resize(EITHER(size, size + rank));
    MPI_Bcast(items.data(), items.size(), MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return 0;
}

IDIOM(grown_after_resize)
{
    auto items = of_root<std::vector<int>>(rank);
    items.resize(shared(items.size()), rank);
    if (EITHER(false, rank == 1))
        items.push_back(1);
    return items.size() > 3;
}

IDIOM(assigned_vector)
{
    auto items = of_root<std::vector<char>>(rank);
    items.assign(EITHER(count, rank), 'x');
    return items.size() > 1;
}

IDIOM(sized_constructors)
{
    std::vector<point> points(EITHER(count, rank), point{rank, 0, 0});
    std::vector<std::vector<int>> rows(count);
    return points.size() > rows.size();
}

IDIOM(empty_vector)
{
    auto items = of_root<std::vector<int>>(rank);
    items.resize(EITHER(count, rank));
    return items.empty();
}

IDIOM(elements_below_count)
{
    int size = shared(rank + 3);
    auto items = of_root<std::vector<int>>(rank);
    items.resize(size);
    MPI_Bcast(items.data(), EITHER(size, 1), MPI_INT, 0, MPI_COMM_WORLD);
    int sum = 0;
    for (int i = 0; i < size; i++)
        sum += items[i];
    return sum > 1;
}

IDIOM(elements_below_size)
{
    auto items = of_root<std::vector<int>>(rank);
    items.resize(shared(items.size()));
    MPI_Bcast(items.data(), EITHER(items.size(), 1), MPI_INT, 0, MPI_COMM_WORLD);
    int sum = 0;
    for (size_t i = 0; i < items.size(); i++)
        sum += items[i];
    return sum > 1;
}

IDIOM(broadcast_string)
{
    auto text = of_root<std::string>(rank);
    int size = shared(text.size());
    text.resize(EITHER(size, size + rank));
    MPI_Bcast(&text[0], text.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
    return 0;
}

IDIOM(string_grown_after_resize)
{
    auto text = of_root<std::string>(rank);
    text.resize(shared(text.length()), ' ');
    if (EITHER(false, rank == 1))
        text.push_back('x');
    return text.length() > 3;
}

IDIOM(filled_strings)
{
    std::string made(count, static_cast<char>(rank));
    auto assigned = of_root<std::string>(rank);
    assigned.assign(EITHER(count, rank), static_cast<char>(rank));
    return made.size() + assigned.size() > 1;
}

IDIOM(empty_string)
{
    auto text = of_root<std::string>(rank);
    text.resize(EITHER(count, rank));
    return text.empty();
}

IDIOM(characters_after_resize)
{
    auto text = of_root<std::string>(EITHER(count, rank));
    text.resize(3);
    return text[0];
}
