"""spmdc graph: test_graph.py SPMDC SPMD_VERIFY [CLASS...]"""
import re
import shutil
import unittest
from xml.etree import ElementTree

from harness import SPMDC, ToolTest, main

ODD_NAME = r'@"a\"];<b>&lt;\\N\0A\FF"'

PROGRAM = """!vector = !task.vector<i32>
func.func private @unary(memref<?xi32>)
func.func private @binary(memref<?xi32>, memref<?xi32>)
func.func private """ + ODD_NAME + """(memref<?xi32>)
func.func private @count_to_three(%tile: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %many = arith.constant 30000 : index
  %three = arith.constant 3 : i32
  scf.for %i = %c0 to %many step %c1 {
    memref.store %three, %tile[%c0] : memref<?xi32>
  }
  return
}
func.func @main(%argc: i32, %argv: !llvm.ptr) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  spmd.init()
  %world = spmd.commWorld()
  %v = task.create(%world, %c2, %c1) cyclic(%c2) : !vector
  task.reduction %v init @unary combine @binary
  BODY
  task.free(%v)
  spmd.finalize()
  return
}
"""

EVERY_MODE = """task.submit @unary(write %v[%c0])
  task.submit @binary(read %v[%c0], commute %v[%c1])
  task.submit @binary(read %v[%c0], commute %v[%c1]) on %k2
  task.submit @unary(reduce %v[%c1]) on %k0
  task.submit @unary(reduce %v[%c1])
  task.submit @binary(readwrite %v[%c0], read %v[%c1])
  task.submit @binary(read %v[%c0], write %v[%c0])"""

AS_MANY_AS_COMPUTED = """task.submit @KERNEL(write %v[%c0])
  %copy = memref.alloca() : memref<1xi32>
  task.fetch %v[%c0] to %copy
  %count = memref.load %copy[%c0] : memref<1xi32>
  scf.for %i = %k0 to %count step %k1 : i32 {
    task.submit @count_to_three(write %v[%c1])
  }"""


class GraphTest(ToolTest):
    def draw(self, body, *options, status=0):
        self.write("tasks.mlir", PROGRAM.replace("BODY", body))
        return self.call(SPMDC, "graph", "-n", "3", "tasks.mlir", *options, status=status)


def nodes_of(graph):
    return re.findall(r't\d+ \[label="(.*)", fillcolor="(#[0-9a-f]{6})"\];', graph)


def edges_of(graph):
    return sorted((int(a), int(b)) for a, b in re.findall(r"t(\d+) -> t(\d+);", graph))


class Graph(GraphTest):
    def test_nodes_edges_and_colours(self):
        graph, errors = self.draw(EVERY_MODE)
        self.assertEqual(errors, "")
        labels, colours = zip(*nodes_of(graph))
        self.assertEqual(labels[2], r"binary on 2\nread v[0]\ncommute v[1]")
        ranks = [int(re.search(r" on (\d)", label)[1]) for label in labels]
        self.assertEqual(ranks, [0, 1, 2, 0, 1, 0, 0])
        self.assertEqual((len(set(colours)), len(set(zip(ranks, colours)))), (3, 3))
        self.assertEqual(edges_of(graph), [(0, 1), (0, 2), (1, 3), (1, 4), (1, 5), (2, 3), (2, 4),
                                           (2, 5), (3, 5), (4, 5), (5, 6)])

    def test_a_fetch_orders_commuting_tasks(self):
        submit = "task.submit @unary(commute %v[%c0])\n"
        fetch = "%copy = memref.alloca() : memref<1xi32>\ntask.fetch %v[%c0] to %copy\n"
        self.assertEqual(edges_of(self.draw(2 * submit + fetch + submit)[0]), [(0, 2), (1, 2)])

    def test_arguments_and_output_file(self):
        loop = "scf.for %i = %k0 to %argc step %k1 : i32 { task.submit @unary(write %v[%c0]) }"
        self.assertEqual(self.draw(loop, "-o", "tasks.dot", "--", "a", "b"), ("", ""))
        self.assertEqual(edges_of((self.folder / "tasks.dot").read_text()), [(0, 1), (1, 2)])

    def test_kernels_are_computed_where_the_graph_needs_them(self):
        graph, _ = self.draw(AS_MANY_AS_COMPUTED.replace("KERNEL", "count_to_three"))
        self.assertEqual(len(nodes_of(graph)), 4)
        graph, errors = self.draw(AS_MANY_AS_COMPUTED.replace("KERNEL", "unary"), status=2)
        self.assertEqual(graph, "")
        self.assertIn("it cannot run 'unary'", errors)
        self.assertIn("may depend on a computed value here", errors)

    def test_no_graph_of_a_faulty_run(self):
        _, errors = self.draw("task.submit @unary(write %v[%c2])", "-o", "tasks.dot", status=1)
        self.assertIn("[invalid-argument]", errors)
        self.assertFalse((self.folder / "tasks.dot").exists())

    def test_refusals(self):
        self.assert_refused("needs the number of processes", SPMDC, "graph", "correct.mlir")
        self.assert_refused("submits no task", SPMDC, "graph", "-n", "2", "correct.mlir")


@unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
class Graphviz(GraphTest):
    def test_names_stay_text(self):
        graph, _ = self.draw(f"task.submit {ODD_NAME}(write %v[%c1])\n" + EVERY_MODE)
        picture, errors = self.call("dot", "-Tsvg", text=graph)
        self.assertEqual(errors, "")
        root = ElementTree.fromstring(picture)
        self.assertIn(r'a"];<b>&lt;\N\0A\FF on 1',
                      [text.text for text in root.findall(".//{*}text")])
        self.assertEqual(len(root.findall(".//{*}g[@class='node']")), 8)


if __name__ == "__main__":
    main()
