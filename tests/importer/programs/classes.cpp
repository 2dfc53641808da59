// Containers, virtual calls, lambdas and objects with static storage.
#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <memory>
#include <numeric>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
};

struct Square : Shape {
    explicit Square(double side) : side(side)
    {
    }
    ~Square() override
    {
        std::printf("drop %g\n", side);
    }
    double area() const override
    {
        return side * side;
    }
    double side;
};

static std::vector<int> primes = {2, 3, 5};

static int next_number()
{
    static int number = primes.back();
    return number++;
}

int main()
{
    std::vector<int> numbers;
    for (int i = 0; i < 40; i++)
        numbers.push_back(next_number() * 37 % 41);
    std::sort(numbers.begin(), numbers.end(), [](int left, int right) { return left > right; });
    std::printf("%d %d %zu\n", numbers[0], std::accumulate(numbers.begin(), numbers.end(), 0),
                numbers.size());

    std::vector<std::unique_ptr<Shape>> shapes;
    for (int prime : primes)
        shapes.push_back(std::make_unique<Square>(prime));
    double (Shape::*measure)() const = &Shape::area;
    double total = 0;
    std::function<void(const Shape &)> add = [&](const Shape &shape) {
        total += (shape.*measure)();
    };
    for (const auto &shape : shapes)
        add(*shape);

    std::array<long, 3> corner = {1, 2, 3};
    auto *copies = new std::array<long, 3>[numbers.size()];
    copies[39] = corner;
    std::printf("%g %ld\n", total, copies[39][2]);
    delete[] copies;
}
