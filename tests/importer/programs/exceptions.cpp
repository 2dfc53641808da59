// Exceptions: matching by class, the order of destructors, rethrowing, and throws of the library.
#include <cstdio>
#include <stdexcept>
#include <vector>

struct Guard {
    const char *name;
    ~Guard()
    {
        std::printf("leave %s\n", name);
    }
};
struct Tagged {
    int tag = 7;
};
struct Coded {
    int code = 8;
    virtual ~Coded()
    {
        std::printf("destroy %d\n", code);
    }
};
struct Shared {
    long shared = 9;
};
struct Both : Tagged, Coded, virtual Shared {
};
struct Failure : std::runtime_error {
    Failure() : std::runtime_error("failure")
    {
    }
};

struct Step {
    virtual int run(int kind) = 0;
};

struct Thrower : Step {
    int run(int kind) override
    {
        Guard guard{"run"};
        static Both kept;
        switch (kind) {
        case 0:
            throw 42;
        case 1:
            throw "text";
        case 2:
            throw Both();
        case 3:
            throw Failure();
        case 4:
            throw std::invalid_argument("argument");
        case 5:
            return std::vector<int>(3).at(5);
        case 6:
            throw 2.5;
        case 7:
            throw &kept;
        default:
            return kind;
        }
    }
};

// Throws and catches while another exception is on its way.
struct Busy {
    ~Busy()
    {
        try {
            throw 'c';
        } catch (char letter) {
            std::printf("inner %c\n", letter);
        }
    }
};

static int pass_through(Step &step, int kind)
{
    return step.run(kind) + 1;
}

static int filter(Step &step, int kind)
{
    Busy busy;
    try {
        return pass_through(step, kind);
    } catch (int number) {
        return -number;
    } catch (const Shared &shared) {
        std::printf("shared %ld\n", shared.shared);
        throw;
    } catch (const Failure &) {
        throw std::range_error("replaced");
    }
}

int main()
{
    Thrower thrower;
    for (int kind = 0; kind < 9; kind++) {
        try {
            Guard guard{"loop"};
            std::printf("result %d\n", filter(thrower, kind));
        } catch (const char *text) {
            std::printf("%s\n", text);
        } catch (Tagged tagged) {
            std::printf("tag %d\n", tagged.tag);
        } catch (const Tagged *tagged) {
            std::printf("pointer to %d\n", tagged->tag);
        } catch (const std::logic_error &error) {
            std::printf("logic %.20s\n", error.what());
        } catch (const std::exception &error) {
            std::printf("other %s\n", error.what());
        } catch (...) {
            std::printf("unknown\n");
        }
    }
}
