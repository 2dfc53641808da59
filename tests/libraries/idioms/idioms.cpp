#include "idioms.h"

#include <chrono>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <sstream>
#include <string>

struct settings {
    std::string name;
    int rank;
    std::string mode;
    int steps = 1;
};

IDIOM(string_members)
{
    settings own;
    own.rank = rank;
    own.name = "out." + std::to_string(rank);
    own.mode = words[count - 1];
    own.mode += EITHER(".in", own.name);
    return own.mode == "all" || own.mode.substr(1).find('x') > 2 || own.steps > 1;
}

IDIOM(assigned_string)
{
    std::string text(static_cast<size_t>(rank), 'x');
    text EITHER(=, +=) words[0];
    return text.size() > 4;
}

IDIOM(character_of_a_string)
{
    std::string text = "abc";
    text[1] = static_cast<char>(EITHER(count, rank));
    std::string copy = text;
    return copy.c_str()[1];
}

IDIOM(moved_string)
{
    std::string text = "abc";
    std::string other;
    if (EITHER(count, rank) > 1)
        other = std::move(text);
    return text.empty();
}

IDIOM(printed_values)
{
    static int steps = count;
    auto now = std::chrono::steady_clock::now().time_since_epoch().count();
    std::cout << std::scientific << std::setw(4) << rank << ' ' << now << std::endl;
    return EITHER(steps, now) > 2;
}

IDIOM(string_stream)
{
    std::stringstream stream;
    int steps = 0;
    stream << words[0] << std::setw(3) << EITHER(count, rank) << std::endl;
    stream >> steps;
    return steps + !stream + static_cast<int>(stream.str().size());
}

IDIOM(input_file)
{
    settings own;
    own.rank = rank;
    std::ifstream file(words[count - 1]);
    for (std::string line; std::getline(EITHER(file, std::cin), line);)
        std::istringstream(line) >> own.mode >> own.steps;
    return own.steps + file.is_open();
}

IDIOM(output_file)
{
    EITHER(std::ifstream, std::ofstream) file("data");
    return !file;
}

IDIOM(ordered_map)
{
    std::map<int, int> table;
    for (int i = 0; i < count; i++)
        table[i] = EITHER(count, rank);
    int sum = 0;
    for (const auto &entry : table)
        sum += entry.second;
    return sum;
}

IDIOM(linked_list)
{
    std::list<int> sizes = {count, 0};
    if (EITHER(count, rank) > 1)
        sizes.reverse();
    return sizes.front();
}
