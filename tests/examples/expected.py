"""What the examples must print, worked out sequentially and by other means than theirs."""

import math
import re
import struct


def heat_line(size, steps):
    plate = [[100.0 if 2 * row < size and 3 * column < size else 0.0 for column in range(size)]
             for row in range(size)]
    for _ in range(steps):
        cold = [0.0] * size
        plate = [[((north + south) + (west + east) + own) * 0.2 for north, south, west, east, own
                  in zip(above, below, [0.0] + row, row[1:] + [0.0], row)]
                 for above, row, below in zip([cold] + plate, plate, plate[1:] + [cold])]
    cells = [cell for row in plate for cell in row]
    checksum = sum(struct.unpack("q", struct.pack("d", cell))[0] * (2 * place + 1)
                   for place, cell in enumerate(cells))
    return f"hottest cell {max(cells):g}, checksum {(checksum + 2**63) % 2**64 - 2**63}"


def is_heat_right(output, _processes, size=24, steps=30):
    return output == heat_line(size, steps) + "\n"


def poisson_integral(size):
    """From the matrix's eigenvectors, which are products of sines. Even modes add nothing."""
    angles = [mode * math.pi / (2 * (size + 1)) for mode in range(1, size + 1, 2)]
    return sum(1 / (math.tan(x) * math.tan(y))**2 / (math.sin(x)**2 + math.sin(y)**2)
               for x in angles for y in angles) / (size + 1)**6


def is_cg_right(output, _processes, size=16):
    """The bound on iterations is one that steepest descent, say, would miss by far."""
    match = re.fullmatch(r"integral (\S+) after (\d+) iterations\n", output)
    return (match and math.isclose(float(match[1]), poisson_integral(size), rel_tol=5e-6)
            and 1 <= int(match[2]) <= 2 * size)


def is_ring_right(output, processes):
    return sorted(output.splitlines()) == sorted(
        f"rank {rank} got {(rank - 1) % processes}, sum {sum(range(processes))}"
        for rank in range(processes))


def is_bucket_sort_right(output, processes):
    keys = sorted(number**2 * 2654435761 >> 13 & 65535 for number in range(200 * processes))
    buckets = [[key for key in keys if key // math.ceil(65536 / processes) == rank]
               for rank in range(processes)]
    return sorted(output.splitlines()) == [
        f"rank {rank} has {len(bucket)} keys, checksum "
        f"{sum(place * key for place, key in enumerate(bucket, 1))}"
        for rank, bucket in enumerate(buckets)]


def is_put_loop_right(output, processes):
    return sorted(output.splitlines()) == [
        f"rank {rank} sum {sum(range(65536)) + 65536 * ((rank - 1) % processes)}"
        for rank in range(processes)]


def is_hello_right(output, processes):
    return output == "hello, there\n" * (processes > 1)


def is_strided_right(output, processes):
    box = [144 * i + 12 * j + k for i in range(2, 10) for j in range(3, 11) for k in range(1, 5)]
    total = sum(place * value for place, value in enumerate(box))
    return output == f"weighted sum {total}\n" * (processes > 1)


def is_phaser_right(output, processes, threads=5):
    return output == "".join(f"phase {phase}: {processes * sum(range(phase + 1, threads + 1))}\n"
                             for phase in range(threads))


def is_hybrid_stencil_right(output, _processes, rows=24, columns=16, steps=10):
    places = {(i, j): i * columns + j + 1 for i in range(rows) for j in range(columns)}
    plate = {cell: place**2 for cell, place in places.items()}
    for _ in range(steps):
        plate = {(i, j): sum(plate.get(cell, 0) for cell in
                             ((i, j), (i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1))) // 5
                 for i, j in plate}
    return output == f"checksum {sum(plate[cell] * place for cell, place in places.items())}\n"
