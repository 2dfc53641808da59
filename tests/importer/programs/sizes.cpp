/* The importer restates the size of a container, which must change nothing. */
#include <cstdio>
#include <string>
#include <vector>

namespace
{

struct triple {
    short parts[3];
};

template <typename Element> struct tagged_allocator : std::allocator<Element> {
    template <typename Other> struct rebind {
        using other = tagged_allocator<Other>;
    };
    long tag = 7;
};

template <typename Vector> void exercise(const char *name)
{
    const typename Vector::value_type filler{};
    Vector none(0);
    Vector sized(3);
    Vector filled(5, filler);
    std::printf("%s: %zu %zu %zu", name, none.size(), sized.size(), filled.size());
    for (size_t size : {0, 4, 4, 70, 2}) {
        none.resize(size);
        sized.resize(size + 1, filler);
        filled.assign(size + 2, filler);
        filled.push_back(filler);
        std::printf(", %zu %zu %zu", none.size(), sized.size(), filled.size());
    }
    std::printf("\n");
}

/* The names of this vector's members all contain that of `resize`. */
template <typename Number> struct grid {
    void resize(size_t size)
    {
        struct cell {
            Number value;
        };
        std::vector<cell> cells(2);
        cells.reserve(size);
        cells.resize(3);
        std::printf("cells: %zu\n", cells.size());
    }
};

} // namespace

int main()
{
    exercise<std::vector<char>>("char");
    exercise<std::vector<bool>>("bool");
    exercise<std::vector<triple>>("triple");
    exercise<std::vector<std::string>>("string");
    exercise<std::vector<std::vector<double>>>("rows");
    exercise<std::vector<int, tagged_allocator<int>>>("tagged");
    grid<int>().resize(9);

    std::string text(3, 'a');
    for (size_t size : {40, 2, 0}) {
        text.resize(size, 'b');
        std::printf("%s %zu %d", text.c_str(), text.size(), text.empty());
        text.assign(size + 1, 'c');
        std::printf(" %s %zu\n", text.c_str(), text.length());
    }
}
