// The C++ library, virtual calls and static objects.
#define OMPI_SKIP_MPICXX
#include <mpi.h>

#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

namespace
{

struct Shape {
    virtual ~Shape() = default;
    virtual int corners() const = 0;
};

struct Polygon : Shape {
    explicit Polygon(int count) : count(count)
    {
    }
    int corners() const override
    {
        return count;
    }
    int count;
};

const std::map<int, std::string> names = {{0, "even"}, {1, "odd"}};

} // namespace

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    std::unique_ptr<Shape> shape = std::make_unique<Polygon>(3 + rank);
    int corners = shape->corners();
    std::vector<int> all(size);
    MPI_Allgather(&corners, 1, MPI_INT, all.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::ostringstream line;
    line << rank << " is " << names.at(rank % 2) << ": "
         << std::accumulate(all.begin(), all.end(), 0) << '\n';
    std::cout << line.str() << std::flush;
    MPI_Finalize();
    return 0;
}
