"""The NCCL target on the stand-in and against the real library, and the stand-in's strictness."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Optional

from launch import SKIPPED, TIMED_OUT, UNOPTIMISED, Launcher, add_options
from patterns import write_crossing, write_hybrid, write_on_world, write_tangle

HERE = Path(__file__).resolve().parent
RING = HERE.parents[1] / "examples" / "ring.mlir"
BUFFERS = ("%one = memref.alloca() : memref<1xi32>", "%two = memref.alloca() : memref<2xi32>")
OPTIONS = argparse.Namespace()


class NcclTest(unittest.TestCase):
    c_flags: Optional[str] = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def save(self, program):
        if isinstance(program, Path):
            return program
        source = self.folder / "program.mlir"
        source.write_text(program, encoding="utf-8")
        return source

    def launch(self, program, processes=2, flags=(), **variables):
        launcher = Launcher(OPTIONS, "nccl", self.folder, self.c_flags)
        launcher.environment.update(variables)
        return launcher.run(self.save(program), processes, flags=("--no-verify", *flags))

    def assert_prints(self, run, lines):
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual(sorted(run.stdout.splitlines()), sorted(lines))

    def assert_stops(self, run, message):
        self.assertNotIn(run.returncode, (0, *TIMED_OUT), run.stderr)
        self.assertIn(message, run.stderr)

    def check_file(self, name, **settings):
        source = HERE / name
        run = self.launch(source, **settings)
        self.assert_prints(run, re.findall(r"// PRINTS: (.*)", source.read_text(encoding="utf-8")))
        return run


def trace_of(run, device):
    return re.findall(rf"^trace {device}: (.*)", run.stderr, re.MULTILINE)


class Target(NcclTest):
    def test_device_buffers_and_streams(self):
        self.check_file("device.mlir")

    def test_stream_that_is_not_from_cuda(self):
        self.check_file("../programs/streams.mlir", processes=4)

    def test_stream_operations_neither_copy_nor_wait(self):
        run = self.check_file("deferred.mlir", STAND_IN_TRACE="1")
        for device in range(2):
            self.assertEqual(trace_of(run, device),
                             ["group ncclAllReduce"] * 2 + ["group ncclBroadcast"] + ["run"] * 3)

    def test_exchange_is_one_group(self):
        run = self.launch(RING, STAND_IN_TRACE="1")
        self.assert_prints(run, ["rank 0 got 1, sum 1", "rank 1 got 0, sum 1"])
        for device in range(2):
            groups = [sorted(line.split()[1:]) for line in trace_of(run, device) if "group" in line]
            # The first connects the processes.
            self.assertEqual(groups, [["ncclRecv", "ncclSend"]] * 2 + [["ncclAllReduce"]])

    def test_any_order_of_starting(self):
        for seed, size in enumerate((2, 3, 5)):
            program, expected = write_tangle(seed, size, 45)
            with self.subTest(size=size):
                self.assert_prints(self.launch(program, size, STAND_IN_CONNECTS="1"), expected)

    def test_before_gather_and_scatter_were_native(self):
        program = write_on_world(
            *BUFFERS, "%c1 = arith.constant 1 : i64", "%first = arith.constant 0 : index",
            "%int = spmd.constDatatype() {typeAttr = i32}",
            "memref.store %rank, %one[%first] : memref<1xi32>",
            "spmd.gather(%world, %one, %c1, %int, %two, %c1, %int, %n1)",
            "spmd.bcast(%world, %two, %two, %n1)",
            "spmd.alltoall(%world, %two, %c1, %int, %two, %c1, %int)",
            "spmd.scatter(%world, %two, %c1, %int, %one, %c1, %int, %n1)",
            "%kept = memref.load %two[%first] : memref<2xi32>",
            "%got = memref.load %one[%first] : memref<1xi32>",
            r'printf.print_format "{} {} {}\n", %rank : i32, %kept : i32, %got : i32')
        run = self.launch(program, flags=["-DNCCL_VERSION_CODE=22707"], STAND_IN_TRACE="1")
        self.assert_prints(run, ["0 0 1", "1 1 1"])
        self.assertIn("group ncclSend ncclRecv ncclRecv", trace_of(run, 1))

    def test_hybrids_start_and_end_in_any_order(self):
        for other in ["mpi"] + (["shmem"] if shutil.which("oshcc") else []):
            for started, ended in ((0, 0), (0, 1), (1, 0), (1, 1)):
                with self.subTest(other=other, started=started, ended=ended):
                    self.assert_prints(self.launch(write_hybrid(started, ended),
                                                   flags=[f"--target={other},nccl"]), ["16"] * 2)

    def test_hybrids_drive_each_other(self):
        pairs = ["nccl,mpi"] + (["shmem,nccl", "nccl,shmem"] if shutil.which("oshcc") else [])
        for pair in pairs:
            with self.subTest(pair):
                self.assert_prints(self.launch(write_crossing(), 3, flags=[f"--target={pair}"]),
                                   ["7"] * 4)


class Errors(NcclTest):
    c_flags = UNOPTIMISED

    def test_devices(self):
        self.assert_stops(self.launch(RING, STAND_IN_DEVICES="0"), "error: no GPU was found")
        self.assert_stops(self.launch(RING, 3, STAND_IN_DEVICES="2"), "this host has too few")

    def test_results_are_checked(self):
        for function in ("cudaMalloc", "cudaMallocHost", "ncclCommInitRank", "ncclSend"):
            with self.subTest(function):
                self.assert_stops(self.launch(RING, STAND_IN_FAIL=function),
                                  f"error: {function} failed: an error of the stand-in")
        self.assert_stops(self.launch(RING, 1, STAND_IN_FAIL="ncclCommGetAsyncError"),
                          "error: an NCCL operation failed")

    def test_constant_wildcard_is_refused(self):
        source = self.save(write_on_world(
            *BUFFERS, "spmd.recv(%world, %one, %n-1, %n0)", "%c1 = arith.constant 1 : i64",
            "%int = spmd.constDatatype() {typeAttr = i32}",
            "spmd.sendrecv(%world, %one, %c1, %int, %n0, %n0, %two, %c1, %int, %n-1, %n0)"))
        lines = source.read_text(encoding="utf-8").splitlines()
        run = subprocess.run([OPTIONS.spmdc, "compile", "--no-verify", "--target=nccl", source],
                             capture_output=True, encoding="utf-8", check=False)
        self.assertEqual((run.returncode, run.stdout), (2, ""))
        refused = re.findall(r"program.mlir:(\d+):\d+: error: .*wildcard.*--target=mpi", run.stderr)
        self.assertEqual([lines[int(line) - 1].split("(")[0].strip() for line in refused],
                         ["spmd.recv", "spmd.sendrecv"])

    def test_request_of_another_library(self):
        kind = "memref<2x!spmd.req>"
        lines = ["spmd.init() {usedModel = 1 : i32}", f"%all = memref.alloca() : {kind}",
                 "%statuses = memref.alloca() : memref<2x!spmd.status>"]
        for model in range(2):
            lines += [f"%world{model} = spmd.commWorld() {{usedModel = {model} : i32}}",
                      f"%request{model} = spmd.barrier(%world{model}) {{isBlocking = false}}",
                      f"%at{model} = arith.constant {model} : index",
                      f"memref.store %request{model}, %all[%at{model}] : {kind}"]
        program = write_on_world(*lines, "spmd.waitAll(%n2, %all, %statuses) {usedModel = 0 : i32}")
        for pair in ["mpi,nccl", "nccl,mpi"] + (["shmem,nccl"] if shutil.which("oshcc") else []):
            with self.subTest(pair):
                self.assert_stops(self.launch(program, 1, flags=[f"--target={pair}"]),
                                  "its communicator or request is another's")

    def test_faults_at_run_time(self):
        for message, lines in {
            "cannot receive from any source; the mpi target can": [
                "%any = arith.subi %rank, %n1 : i32", "spmd.recv(%world, %one, %any, %n0)"],
            "a message is longer than its receive": [
                "spmd.send(%world, %two, %n0, %n0) {isBuffered = true}",
                "spmd.recv(%world, %one, %n0, %n0)"],
            "the peer of a message is no rank": ["spmd.send(%world, %one, %n1, %n0)"],
            "the root of a collective is no rank": ["spmd.bcast(%world, %one, %one, %n1)"],
        }.items():
            with self.subTest(message):
                self.assert_stops(self.launch(write_on_world(*BUFFERS, *lines), 1), message)


class StandIn(NcclTest):
    def test_strictness(self):
        home, program = Path(OPTIONS.nccl_home), self.folder / "misuse"
        subprocess.run(["mpicc", HERE / "misuse.c", f"-I{home}/include", f"-L{home}/lib64",
                        "-lnccl", "-lcudart", "-o", program], check=True)
        # spmdc knows how to start the launcher, so it runs this program in place of its own.
        compiler = self.folder / "compiler"
        compiler.write_text('#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\ncp "$MISUSE" "$2"\n')
        compiler.chmod(0o755)
        launcher = Launcher(OPTIONS, "nccl", self.folder)
        launcher.environment.update(OMPI_CC=str(compiler), MPICH_CC=str(compiler),
                                    MISUSE=str(program))
        self.assert_prints(launcher.run(RING, 2, ["read_early"]),
                           ["before 1, after 3", "before 2, after 3"])
        self.assert_prints(launcher.run(RING, 2, ["grouped"]), ["got 1", "got 2"])
        for use, message in {
            "host_buffer": "ncclAllReduce: a buffer is not device-accessible",
            "short_buffer": "ncclAllGather: a buffer ends before its count",
            "overlap": "ncclAllReduce: the buffers overlap",
            "host_access": "Segmentation fault",
            "ungrouped": "ncclRecv: an exchange is not in a group",
            "shorter_message": "ncclRecv: unequal counts",
            "longer_message": "ncclRecv: unequal counts",
            "unequal_collective": "ncclBroadcast: unequal counts",
        }.items():
            with self.subTest(use):
                self.assert_stops(launcher.run(RING, 2, [use]), message)


class RealLibrary(NcclTest):
    c_flags = UNOPTIMISED

    def test_links_and_finds_no_gpu(self):
        """Between them, the programs have every operation."""
        programs = [RING.read_text(encoding="utf-8"), HERE / "device.mlir"]
        for name in ("collectives", "communicators", "messages", "more_messages", "vectors"):
            text = subprocess.run(
                [sys.executable, HERE.parent / "programs" / "run_program.py", name, "--print"],
                capture_output=True, encoding="utf-8", check=True).stdout
            programs.append(text.replace("%int, %c-1_i32,", "%int, %left,"))
        # CUDA's header has types of these names.
        programs[0] += "".join(f'memref.global "private" @{name} : memref<i32> = dense<0>\n'
                               for name in ("dim3", "float4", "uchar1"))
        for number, program in enumerate(programs):
            with self.subTest(number):
                run = self.launch(program, 1, CUDA_HOME=find_real_home(), CUDA_VISIBLE_DEVICES="")
                self.assert_stops(run, "error: no GPU was found")
                self.assertNotIn("stand-in", run.stderr)


def find_real_home():
    homes = (os.environ.get("CUDA_HOME") or "/usr/local/cuda", "/usr")
    return next((home for home in homes if Path(home, "include", "nccl.h").exists()), None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", help="a class of this file, or one of its tests")
    add_options(parser)
    parser.parse_args(namespace=OPTIONS)
    with tempfile.TemporaryDirectory() as folder:
        if Launcher(OPTIONS, "nccl", folder).report_missing():
            sys.exit(SKIPPED)
    if OPTIONS.tests == "RealLibrary" and not find_real_home():
        print("nccl: skipped without nccl.h")
        sys.exit(SKIPPED)
    unittest.main(argv=[sys.argv[0], "-v", OPTIONS.tests])


if __name__ == "__main__":
    main()
