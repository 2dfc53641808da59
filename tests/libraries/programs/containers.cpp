// The containers that leave their links to the library.
#include <cstdio>
#include <list>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

struct counter {
    int calls = 0;
    counter()
    {
        std::puts("made");
    }
    ~counter()
    {
        std::printf("%d calls\n", calls);
    }
};

static unsigned next_number()
{
    static counter own;
    static unsigned state = 1;
    own.calls++;
    state = state * 1103515245U + 12345U;
    return state >> 16;
}

static void use_trees()
{
    std::multiset<unsigned> numbers;
    std::map<std::string, int> counts;
    for (int i = 0; i < 600; i++) {
        unsigned number = next_number() % 64;
        if (i % 3 == 2 || i > 500)
            numbers.erase(number);
        else
            numbers.insert(number);
        counts[std::to_string(number % 12)]++;
    }
    std::multiset<unsigned> copy = numbers;
    for (auto at = copy.rbegin(); at != copy.rend(); ++at)
        std::printf("%u ", *at);
    for (; !numbers.empty(); numbers.erase(numbers.begin()))
        std::printf("%u ", *numbers.begin());
    numbers.insert(5);
    for (const auto &entry : counts)
        std::printf("%s=%d ", entry.first.c_str(), entry.second);
    std::printf("%u\n", *--numbers.end());
}

int main()
{
    use_trees();
    std::list<unsigned> first;
    std::list<unsigned> second = {1, 2, 3};
    std::unordered_map<std::string, unsigned> table;
    for (int i = 0; i < 100; i++) {
        first.push_front(next_number() % 50);
        table[std::to_string(i % 70)] += first.front();
    }
    first.sort();
    first.unique();
    first.reverse();
    first.swap(second);
    first.splice(++first.begin(), second);
    for (unsigned number : first)
        std::printf("%u:%u ", number, table.at(std::to_string(number)));
    std::printf("%zu\n", table.size());
}
