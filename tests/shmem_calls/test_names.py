"""Every function of a shmem.h is converted, and no declaration of one, however wrong, is fatal."""
import re
import shutil
import subprocess
import sys
import unittest

TYPE_IN_NAME = r"_(ctx_)?(u?(char|short|int\d*|long|longlong)|schar|size|ptrdiff)_"
NCCL = {"GetUniqueId": 1, "CommInitRank": 4, "CommSplit": 5, "CommRegister": 4, "GroupStart": 0,
        "Reduce": 8, "AllGather": 6, "Scatter": 7, "Send": 6, "GroupEnd": 0}
NEWER = {"team_split_2d": 8, "team_translate_pe": 3, "team_create_ctx": 3, "int_put_signal": 7,
         "int_test_some_vector": 6, "float_wait_until_any": 5, "complexd_atomic_fetch_nbi": 3,
         "signal_wait_until": 3, "complexf_alltoalls": 6, "team_split_strided": 7}


def run(command, text):
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert not result.returncode, result.stderr
    return result.stdout


def declared_functions():
    """Maps each name to the IR's types for its parameters."""
    header = run(["oshcc", "-E", "-P", "-xc", "/dev/stdin"], "#include <shmem.h>\n")
    return {name: [type_of(word) for word in parameters.split(",")
                   if word.strip() not in ("void", "...")]
            for name, parameters in re.findall(r"\b(sh\w+|start_pes)\(([^()]*)\);", header)}


def type_of(parameter):
    patterns = {r"\*|_ctx_t|_team_t": "!llvm.ptr", "long double": "f80", "double": "f64",
                "float": "f32", "char|int8": "i8", "short|int16": "i16",
                "long|size_t|ptrdiff|int64": "i64"}
    return next((name for key, name in patterns.items() if re.search(key, parameter)), "i32")


def unify(functions, attributes='spmd.shmem_abi = "openmpi"'):
    """Calls each function with unknown arguments, and returns those that are still called."""
    lines = [f"module attributes {{{attributes}}} {{"]
    for name, types in functions.items():
        values = [f"%a{i}" for i in range(len(types))]
        parameters = ", ".join(f"{value}: {kind}" for value, kind in zip(values, types))
        lines += [f"func.func private @{name}({', '.join(types)})",
                  f"func.func @use_{name}({parameters}) {{",
                  f"call @{name}({', '.join(values)}) : ({', '.join(types)}) -> ()", "return }"]
    converted = run([SPMDC, "opt", "--pass=normalise", "-"], "\n".join(lines) + "}")
    run([SPMDC, "opt", "-"], converted)
    return set(re.findall(r"call @(\w+)", converted)) & set(functions)


class Names(unittest.TestCase):
    def test_every_function_is_converted(self):
        functions = declared_functions()
        self.assertGreater(len(functions), 700)
        self.assertEqual(unify(functions) - {"shmem_team_get_config"}, set())

    def test_unknown_header(self):
        left = unify(declared_functions(), attributes="")
        self.assertIn("shmem_int_wait_until", left)
        self.assertNotIn("shmem_int_wait", left)

    def test_wrong_declarations(self):
        counts = {re.sub(TYPE_IN_NAME, r"_\1int_", name): len(types)
                  for name, types in declared_functions().items()}
        counts.update({"nccl" + name: count for name, count in NCCL.items()})
        counts.update({"shmem_" + name: count for name, count in NEWER.items()})
        for kind in "i1", "i64", "ui32", "f32", "!llvm.ptr", "memref<*xi8>", "memref<2x2xf32>":
            with self.subTest(kind):
                left = unify({name: [kind] * count for name, count in counts.items()})
                self.assertIn("shmem_int_put", left)
        self.assertEqual(unify({name: ["i32"] * 12 for name in counts}), set(counts))


if __name__ == "__main__":
    SPMDC = sys.argv.pop(1)
    if not shutil.which("oshcc"):
        sys.exit(77)
    unittest.main()
