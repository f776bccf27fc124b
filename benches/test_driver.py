"""Tests of the benchmark's driver. They need no build and no GPU."""

import contextlib
import io
import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from benchlib import drop_in, full_card, launch, matrix, peers, report, traces
from benchlib.matrix import ASYNC, KIB, MAIN_ROWS, MIB, Cell
from benchlib.results import MACHINE_FIELDS, Results
from benchlib.smallest_card import one_percent_larger, smallest_card

HEADER = "Thread,Time,Action,Pointer,Size,Stream"
BEGIN, END = report.PEERS.markers()
MACHINE = dict.fromkeys(MACHINE_FIELDS, "test")


def log(*calls):
    return [HEADER, *(f"0,0,{action},{pointer},{size},0" for action, pointer, size in calls)]


def eight_rows():
    """The stream calls are 4x faster than the best peer, but for one row where they are 2x slower."""
    results = Results(MACHINE)
    for row in MAIN_ROWS:
        for contender, time in ((ASYNC, 800 if row == "live_1k" else 100), ("torch", 400), ("rmm_pool", 900)):
            results.cells[Cell("main", row, contender).key] = {"status": "ok", "warm_ns": time}
        results.cells[Cell("main", row, "rmm_arena").key] = {"status": "over"}
    return results


def comparison(results, name, section=peers):
    return next(each for each in section.comparisons(results) if each.name == name)


class WithFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)


class Traces(WithFolder):
    def test_slots_are_reused_and_leftovers_freed(self):
        ops = traces.encode(
            log(("allocate", "a", 5), ("allocate", "b", 7), ("free", "a", 5), ("allocate", "c", 9))
        )
        self.assertEqual(
            [divmod(op, 1 << 24) for op in ops], [(5, 0), (7, 1), (0, 0), (9, 0), (0, 1), (0, 0)]
        )
        self.assertEqual(traces.peak_live_bytes(ops), 16)

    def test_a_free_without_an_allocation_is_refused(self):
        with self.assertRaisesRegex(ValueError, "call 1 .* cannot free a"):
            traces.encode(log(("free", "a", 5)))

    def test_a_recorded_trace_has_its_documented_peak(self):
        ops = traces.convert("resnet_train", self.folder)
        self.assertAlmostEqual(traces.peak_live_bytes(ops) / MIB, 5823, delta=1)


class SmallestCard(unittest.TestCase):
    def card_mib(self, *calls):
        """A call is a block's name, and its size unless it is freed."""
        lines = log(*(("allocate", *call) if len(call) == 2 else ("free", call, 0) for call in calls))
        return smallest_card(traces.encode(lines)) / MIB

    def test_a_large_block_takes_whole_pages_and_small_ones_share(self):
        self.assertEqual(self.card_mib(("a", MIB + 1), ("b", MIB + 1)), 4)
        self.assertEqual(self.card_mib(("a", MIB), ("b", MIB)), 2)
        self.assertEqual(self.card_mib(("a", MIB), ("b", MIB - 511), ("c", 1)), 4)

    def test_holes_merge_and_only_an_empty_page_is_given_back(self):
        full = [(name, 512 * KIB) for name in "abcd"]
        self.assertEqual(self.card_mib(*full, "a", "c", ("e", MIB)), 4)
        self.assertEqual(self.card_mib(*full, "c", "b", ("e", MIB)), 2)
        self.assertEqual(self.card_mib(*full, "a", "b", "c", ("e", 2 * MIB)), 4)
        self.assertEqual(self.card_mib(*full, "a", "c", "d", "b", ("e", 2 * MIB)), 2)

    def test_a_card_is_never_more_than_one_percent_larger(self):
        self.assertEqual([one_percent_larger(mib * MIB) / MIB for mib in (198, 200, 398)], [198, 202, 400])


class Filters(unittest.TestCase):
    def test_filters_combine(self):
        cells = matrix.select(["main", "full_97"], [ASYNC, "torch"], ["gpt2_varlen"], on_gpu=False)
        self.assertEqual(cells, [Cell("main", "gpt2_varlen", ASYNC), Cell("full_97", "gpt2_varlen", ASYNC)])

    def test_one_row_of_a_suite_can_be_chosen(self):
        cells = matrix.select(["scaling", "main/live_100k"], [ASYNC], None, on_gpu=True)
        self.assertEqual(cells, [Cell("main", "live_100k", ASYNC), Cell("scaling", "threads_1", ASYNC)])

    def test_an_unknown_name_is_refused(self):
        with self.assertRaisesRegex(ValueError, "unknown suites: main/rates"):
            matrix.select(["main/rates"], None, None, on_gpu=True)
        with self.assertRaisesRegex(ValueError, "unknown rows: gpt3"):
            matrix.select(None, None, ["gpt3"], on_gpu=True)


class Comparisons(unittest.TestCase):
    def test_a_lost_row_shows_whatever_the_mean(self):
        worst = comparison(eight_rows(), "async vs fastest peer, worst row")
        mean = comparison(eight_rows(), "async vs fastest peer, geomean")
        self.assertEqual(worst.value, 0.5)
        self.assertAlmostEqual(mean.value, (4**7 * 0.5) ** (1 / 8))

    def test_a_failed_row_leaves_the_mean_unknown(self):
        results = eight_rows()
        results.cells[Cell("main", "live_1k", ASYNC).key] = {"status": "oom"}
        self.assertIsNone(comparison(results, "async vs fastest peer, geomean").value)

    def test_debugging_is_judged_by_its_worst_row(self):
        results = Results(MACHINE)
        for row, times in (("one_block", (50, 50, 200)), ("live_1k", (100, 103, 420))):
            for contender, time in zip(matrix.SUITES["debug"].contenders, times, strict=True):
                results.cells[Cell("debug", row, contender).key] = {"status": "ok", "warm_ns": time}
        self.assertEqual([cost.value for cost in peers.debugging_costs(results)], [1.03, 317])

    def test_growth_is_that_of_libgpumems_worst_call_and_unknown_if_a_contender_failed(self):
        results, name = Results(MACHINE), "a call's cost with ten times the graphs, worst"
        for contender, many in (("cudaMalloc", 90), (matrix.PRELOADED, 11), (matrix.PLAIN, 30)):
            times = {"pair_few_ns": 10, "pair_many_ns": 10, "query_few_ns": 10, "query_many_ns": many}
            results.cells[f"growth/graphs/{contender}"] = {"status": "ok"} | times
        self.assertEqual(comparison(results, name, drop_in).value, 3)
        results.cells[f"growth/graphs/{matrix.PLAIN}"] = {"status": "over"}
        self.assertIsNone(comparison(results, name, drop_in).value)

    def test_a_tight_card_that_had_more_room_than_it_should_shows(self):
        results = Results(MACHINE)
        for trace in matrix.ALL_TRACES:
            held = 990 if trace == "gpt2_varlen" else 1000
            results.cells[f"tight/{trace}/cudaMalloc"] = {
                "status": "ok",
                "card_bytes": 1010,
                "held_bytes": held,
            }
        self.assertEqual(
            comparison(results, "tight card over what cudaMalloc held, most", full_card).value, 1010 / 990
        )


class Docs(WithFolder):
    def test_only_the_text_between_the_markers_changes(self):
        page = self.folder / "page.md"
        page.write_text(f"above\n{BEGIN}\nstale\n{END}\nbelow\n")
        report.update_docs(eight_rows(), page)
        written = page.read_text()
        self.assertTrue(written.startswith("above\n") and written.endswith("\nbelow\n"))
        self.assertNotIn("stale", written)
        self.assertIn("| live_1k | 800 | 900 | over | 400 |", written)
        circles = ElementTree.parse(self.folder / "page.svg").findall("{*}circle")
        self.assertEqual(len(circles), 2 * len(MAIN_ROWS) + len(matrix.PEERS))
        report.update_docs(eight_rows(), page)
        self.assertEqual(page.read_text(), written)

    def test_results_without_the_main_suite_leave_the_page_alone(self):
        page, text = self.folder / "page.md", f"{BEGIN}\npublished\n{END}\n"
        page.write_text(text)
        with self.assertRaisesRegex(ValueError, "no warm times"):
            report.update_docs(Results(MACHINE, {"debug/one_block/gpumem_async": {"status": "ok"}}), page)
        self.assertEqual(page.read_text(), text)

    def test_a_run_of_some_suites_rewrites_only_their_sections(self):
        page, kept = self.folder / "page.md", f"{BEGIN}\npublished\n{END}\n"
        versions = next(section for section in report.SECTIONS if section.name == "versions")
        page.write_text(kept + "stale".join(versions.markers()))
        report.update_docs(
            Results(MACHINE, {"versions/live_30k/gpumem_async": {"status": "ok", "warm_ns": 7}}), page
        )
        self.assertTrue(page.read_text().startswith(kept))
        self.assertIn("| live_30k | 7.0 |", page.read_text())

    def test_a_cell_gets_the_median_of_each_figure_unless_a_run_failed(self):
        def merged(*records):
            paths = [self.folder / str(number) for number in range(len(records))]
            for path, record in zip(paths, records, strict=True):
                Results(MACHINE, {"cell": record}).save(path)
            return Results.load(paths).cells["cell"]

        fast, middle, slow = (
            {"status": "ok", "warm_ns": time, "held_bytes": held} for time, held in ((1, 5), (2, 7), (9, 4))
        )
        self.assertEqual(merged(slow, middle, fast), {"status": "ok", "warm_ns": 2, "held_bytes": 5})
        self.assertEqual(merged({"status": "skipped"}, fast), fast)
        self.assertEqual(merged(fast, {"status": "oom"}, middle), {"status": "oom"})

    def test_files_with_different_cells_are_parts_of_one_run(self):
        first, second = self.folder / "a", self.folder / "b"
        for path in first, second:
            Results(MACHINE, {path.name: {"status": "ok"}}).save(path)
        self.assertEqual(Results.load([first, second]).runs, 1)
        self.assertEqual(Results.load([first, second, first, second]).runs, 2)

    def test_results_of_different_cards_or_options_do_not_merge(self):
        Results(MACHINE).save(self.folder / "a")
        for name, message in (("card", "different cards"), ("options", "different options")):
            Results(MACHINE | {name: "other"}).save(self.folder / "b")
            with self.assertRaisesRegex(ValueError, message):
                Results.load([self.folder / "a", self.folder / "b"])

    def test_a_file_that_holds_no_results_is_named(self):
        no_status = json.dumps({"machine": MACHINE, "cells": {"cell": {}}})
        for text in ("words", "[]", '{"machine": {}}', no_status):
            (self.folder / "bad").write_text(text)
            with self.assertRaisesRegex(ValueError, "bad is not a results file"):
                Results.load([self.folder / "bad"])


class Launching(WithFolder):
    def runner(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def test_a_traced_run_that_writes_no_trace_is_an_error(self):
        self.runner("bench_gpumem", """echo ready; read -r _; echo '{"status": "ok"}'""")
        cell = Cell("debug", "one_block", matrix.TRACED)
        with contextlib.redirect_stderr(io.StringIO()):
            results = launch.run([cell], self.folder, self.folder / "out.json", batch=1, seconds=60)
        self.assertEqual(results.status(cell), "error")

    def test_a_listed_command_has_its_variables_and_its_trace(self):
        self.runner("bench_torch", 'test -s "${2#trace=}" && echo "$PYTORCH_CUDA_ALLOC_CONF"')
        cell = Cell("main", "resnet_train", "torch_expandable")
        line = launch.shell_line(cell, launch.Inputs.prepare([cell], self.folder, self.folder, None))
        self.assertEqual(subprocess.getoutput(line), "expandable_segments:True")

    def test_a_repeated_cell_gets_the_median_of_its_processes_with_its_options(self):
        times = self.folder / "times"
        times.write_text("9\n1\n2\n")
        self.runner(
            "bench_gpumem",
            f"""echo ready; read -r _; [ "$1 $GPUMEM_GRAPHS" = "{ASYNC} no" ] &&
                time=$(head -n 1 {times}) && sed -i 1d {times}
            printf '{{"status": "ok", "warm_ns": %d}}\\n' "${{time:-0}}" """,
        )
        cell = Cell("versions", "one_block", matrix.ASYNC_NO_GRAPHS)
        with contextlib.redirect_stderr(io.StringIO()):
            results = launch.run([cell], self.folder, self.folder / "out.json", batch=2, seconds=60)
        self.assertEqual(results.warm_ns(cell), 2)

    def test_a_baseline_that_is_absent_or_no_library_is_refused(self):
        cells = [Cell("debug", "one_block", matrix.BASELINE)]
        for baseline, message in ((None, "needs --baseline"), (Path(__file__), "--baseline must")):
            with self.assertRaisesRegex(ValueError, message):
                launch.run(cells, self.folder, self.folder / "out.json", 1, 60, baseline)

    def test_a_crashed_a_hung_and_an_absent_runner_do_not_stop_the_rest(self):
        self.runner("bench_cuda", "exit 3")
        self.runner("bench_rmm", "echo ready; exec sleep 30")
        self.runner("bench_gpumem", """echo ready; read -r _; echo '{"status": "ok"}'""")
        cells = [Cell("main", "one_block", name) for name in ("cudaMalloc", "rmm_pool", "torch", ASYNC)]
        measure, patience = launch.Runner.measure, launch.TURN_SECONDS

        def impatiently(runner):
            """Only the hung runner gets a short limit, which a loaded machine could make any other miss."""
            hangs = runner.process.args[1] == "rmm_pool"
            with mock.patch.object(launch, "TURN_SECONDS", 0.1 if hangs else patience):
                return measure(runner)

        with (
            mock.patch.object(launch.Runner, "measure", impatiently),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            launch.run(cells, self.folder, self.folder / "out.json", batch=2, seconds=60)
        saved = Results.load([self.folder / "out.json"])
        self.assertEqual([saved.status(cell) for cell in cells], ["error", "error", "missing", "ok"])
        self.assertIn("no answer", saved.cells[cells[1].key]["message"])
