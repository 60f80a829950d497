"""Prints a count for each suite in a folder of reports, and fails if any suite did.

A suite leaves NAME.xml in JUnit's format, or NAME.passed if it is one check. It leaves NAME.failed
when its runner failed, which a crash can do without any report.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def count_case(case: ElementTree.Element) -> Counter[str]:
    """A C program passes even if it skipped some of its tests, so its own last line counts."""
    own = re.search(r"(\d+) passed, 0 failed, (\d+) skipped\s*$", case.findtext("system-out", ""))
    if own and outcome(case) != "failed":
        return Counter(passed=int(own[1]), skipped=int(own[2]))
    return Counter([outcome(case)])


def count_suite(folder: Path, name: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    report = folder / f"{name}.xml"
    if report.exists():
        for case in ElementTree.parse(report).iter("testcase"):
            counts.update(count_case(case))
    if (folder / f"{name}.passed").exists():
        counts["passed"] += 1
    if (folder / f"{name}.failed").exists():
        counts["failed"] = max(counts["failed"], 1)
    return counts


def print_row(name: str, counts: Counter[str]) -> None:
    columns = ", ".join(f"{counts[kind]:5} {kind}" for kind in ("passed", "failed", "skipped"))
    print(f"{name:14}{columns}")


def main(folder: Path) -> int:
    total: Counter[str] = Counter()
    print()
    for name in sorted({path.stem for path in folder.iterdir()}):
        counts = count_suite(folder, name)
        print_row(name, counts)
        total += counts
    print(f"Total: {total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
