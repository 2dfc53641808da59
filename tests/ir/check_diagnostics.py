"""Check that `spmdc opt` says of each part of a file exactly what its comments expect.

Parts are separated by `// -----`. A line that should get a message ends with `// error: TEXT` or
`// note: TEXT`, where TEXT is a piece of the message. A part with no such comment must be accepted.
"""
import pathlib
import re
import subprocess
import sys
import tempfile

EXPECTED = re.compile(r"// (error|note): (.*?)(?= // |$)")
REPORTED = re.compile(r"^.*?:(\d+):\d+: (error|note): (.*)$", re.MULTILINE)
REFUSED = 2


def problems_of(spmdc, path, text):
    path.write_text(text)
    result = subprocess.run([spmdc, "opt", path], capture_output=True, text=True, check=False)
    reported = REPORTED.findall(result.stderr)
    for number, line in enumerate(text.splitlines(), 1):
        for kind, piece in EXPECTED.findall(line):
            matches = [item for item in reported
                       if item[:2] == (str(number), kind) and piece in item[2]]
            if matches:
                reported.remove(matches[0])
            else:
                yield f"{number}: missing {kind}: {piece}"
    for number, kind, message in reported:
        yield f"{number}: unexpected {kind}: {message}"
    if result.returncode != (REFUSED if "// error:" in text else 0):
        yield f" exit status {result.returncode}\n{result.stderr}"


def main():
    spmdc, source = sys.argv[1], pathlib.Path(sys.argv[2])
    problems = []
    lines_before = 0
    with tempfile.TemporaryDirectory() as folder:
        for part in source.read_text().split("// -----"):
            # Blank lines keep the line numbers of the whole file.
            problems += problems_of(spmdc, pathlib.Path(folder, source.name),
                                    "\n" * lines_before + part)
            lines_before += part.count("\n")
    sys.exit("\n".join(f"{source.name}:{problem}" for problem in problems) or None)


main()
