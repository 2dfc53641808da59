// std::string, and streams of every kind.
#include <algorithm>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

static const std::string greeting = "a text that is too long to be kept inside";

static void edit()
{
    std::string text = "short";
    std::string copy(greeting, 2, 4);
    text += ' ' + copy + " and " + std::to_string(-42) + std::string(3, '!');
    text.insert(0, "<<").replace(2, 5, greeting).erase(10, 6).append("xyz", 2).push_back('.');
    text[1] = text.back();
    text.resize(text.size() + 2, '#');
    text.pop_back();
    text.erase(std::remove(text.begin(), text.end(), 'o'), text.end());
    std::string moved = std::move(text);
    moved.swap(copy);
    std::cout << copy << ' ' << copy.size() << ' ' << moved << ' ' << copy.substr(5, 9) << '\n'
              << copy.find("kept") << ' ' << copy.rfind('e') << ' ' << copy.find_first_of("xyz")
              << ' ' << copy.find_last_not_of("#.") << ' ' << (copy.find('?') == std::string::npos)
              << (moved == "text") << (moved < copy) << moved.compare(1, 2, "ex") << ' '
              << std::string(moved.rbegin(), moved.rend()) << std::stoi("17") + std::stod("0.5")
              << std::endl;
}

static void format()
{
    std::cout << std::setw(8) << 3.14159265 << std::setprecision(3) << ' ' << 1234.5 << ' '
              << std::fixed << 2.0F << ' ' << std::scientific << 1e-7 << std::left << std::setw(6)
              << std::setfill('.') << "ab" << std::right << std::hex << std::showbase << 255
              << std::dec << ' ' << std::boolalpha << true << std::internal << std::setw(6) << -7L
              << ' ' << 18446744073709551615UL << std::flush << '\n';
    std::cout.precision(1);
    std::cerr << "to the errors " << 0.25 << std::endl;
    std::cout << 0.25 << '\n';
}

static void parse()
{
    std::ostringstream name;
    name << "data" << std::setw(3) << std::setfill('0') << 7;
    std::ofstream output(name.str());
    output << "size 12 0.5\n# comment\n\nlast,line";
    output.close();
    std::ifstream input(name.str().c_str());
    for (std::string line; std::getline(input, line);) {
        std::istringstream words(line);
        std::string key;
        int count = -1;
        float real = 0;
        words >> key >> count >> real;
        std::cout << '[' << key << ' ' << count << ' ' << real << ' ' << !words << words.eof()
                  << ']';
    }
    std::stringstream both;
    both << 1 << ",x";
    int number = 0;
    char letter = 0;
    both >> number;
    both.ignore();
    both >> letter;
    std::cout << number << letter << input.is_open() << std::ifstream("missing").good() << '\n';
    std::vector<int> numbers;
    while (std::cin >> number)
        numbers.push_back(number);
    std::cout << numbers.size() << '\n';
}

int main()
{
    edit();
    format();
    parse();
}
