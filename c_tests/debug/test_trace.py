"""GPUMEM_TRACE, read with an ordinary CSV reader and with the command."""

import csv
import os
import signal
import socket
import subprocess

from support import HERE, DebugTest, run

WORKLOAD = os.environ["WORKLOAD"]
SAMPLE = HERE / "samples" / "trace-v1.csv"
ROUNDS, THREADS = 20000, 4


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


class TraceTest(DebugTest):
    def trace(self, *arguments, status=0, **variables):
        self.log = self.folder / "log.csv"
        result = run(WORKLOAD, *arguments, GPUMEM_TRACE=str(self.log), **variables)
        self.assertEqual(result.status, status, result.stderr)
        return result

    def assert_opens(self, log):
        for arguments in (("replay", log), ("report", log, "-o", self.folder / "page.html")):
            result = run(os.environ["COMMAND"], *arguments, GPUMEM_GPU="no")
            self.assertEqual(result.status, 0, result.stderr)


class Rows(TraceTest):
    def test_each_call_has_its_row(self):
        self.assertEqual(self.trace("calls").stderr, "")
        rows = read(self.log)
        self.assertEqual(
            columns(rows, "Action", "Size", "Stream", "Call", "Device", "Label", "Site"),
            [
                ("allocate", "1000", "0x0", "plain", "0", "matrix", "solver.c:12"),
                ("allocate", "2000", "0x2", "stream", "0", "", ""),
                ("allocate", "3000", "0x0", "managed", "0", "", ""),
                ("allocate", "4000", "0x0", "pinned", "0", "", ""),
                ("allocate", "5000", "0x0", "cpu", "-1", "", ""),
                ("allocate failure", str(1 << 50), "0x0", "plain", "0", "", ""),
                ("free", "2000", "0x2", "stream", "0", "", ""),
                ("free", "1000", "0x1", "stream", "0", "", "solver.c:34"),
                ("free", "3000", "0x0", "managed", "0", "", ""),
                ("free", "5000", "0x0", "cpu", "-1", "", ""),
            ],
        )
        pointers = [int(row["Pointer"], 16) for row in rows]
        self.assertEqual(pointers[5:], [0, pointers[1], pointers[0], pointers[2], pointers[4]])
        for row in rows[:5]:
            self.assertRegex(row["Time"], r"^\d\d:\d\d:\d\d\.\d{6}$")
            self.assertGreaterEqual(int(row["Held"]), int(row["Size"]))

    def test_the_card_is_on_a_devices_first_row_and_the_mark_on_the_last(self):
        self.trace("calls", GPUMEM_LIMIT="64M")
        rows = read(self.log)
        self.assertGreater(int(rows[0]["Capacity"]), 64 << 20)
        self.assertEqual([row["Limit"] for row in rows[:2]], [str(64 << 20), ""])
        self.assertEqual([row["Mark"] for row in rows], [""] * 9 + ["end"])

    def test_guards_do_not_show_in_sizes_and_tracking_adds_sites(self):
        self.trace("calls")
        plain = columns(read(self.log), "Action", "Size", "Call")
        self.trace("calls", GPUMEM_DEBUG="all")
        self.assertEqual(columns(read(self.log), "Action", "Size", "Call"), plain)
        self.assertRegex(read(self.log)[1]["Site"], r"workload\.c:\d+")

    def test_labels_stay_text(self):
        written = {
            'a,"b";c': 'a,"b";c',
            "two\r\nlines\tand\x1b": "two  lines and ",
            "<script>größe</script>": "<script>größe</script>",
            **{start + "SUM(A1)": f"'{start}SUM(A1)" for start in "=+-@'"},
        }
        self.trace("labels", *written)
        self.assertEqual(
            columns(read(self.log)[::2], "Label", "Site"), [(text, f"{text}:7") for text in written.values()]
        )
        self.assert_opens(self.log)

    def test_long_and_broken_labels_leave_valid_utf8(self):
        self.trace("labels", "x" + "é" * 5000, '"' * 5000, os.fsdecode(b"\xff" * 2000))
        labels = [row["Label"] for row in read(self.log)[::2]]
        self.assertEqual([label[:2] for label in labels], ["xé", '""', "\ufffd\ufffd"])
        self.assertLessEqual(max(len(label.encode()) for label in labels), 1000)

    def test_a_free_comes_before_the_next_use_of_its_address(self):
        self.trace("threads")
        rows, live = read(self.log), set()
        for number, (action, pointer) in enumerate(columns(rows, "Action", "Pointer"), start=2):
            self.assertEqual(pointer in live, action == "free", f"line {number}")
            live ^= {pointer}
        self.assertEqual(len(rows), 2 * ROUNDS * THREADS)
        self.assertEqual(len(set(columns(rows, "Thread"))), THREADS)


class Files(TraceTest):
    def test_placeholders(self):
        for rank, variables in (("0", {}), ("5", {"OMPI_COMM_WORLD_RANK": "5"})):
            result = run(WORKLOAD, "calls", GPUMEM_TRACE=f"{self.folder}/Log-%p-%r-%h-%%p.csv", **variables)
            name = f"Log-{result.stdout.strip()}-{rank}-{socket.gethostname()}-%p.csv"
            self.assertIn(self.folder / name, list(self.folder.iterdir()))

    def run_in_folder(self, value):
        return run("env", "-C", self.folder, WORKLOAD, "calls", GPUMEM_TRACE=value, OMPI_COMM_WORLD_RANK="5")

    def test_on_gives_each_process_a_file_of_its_own(self):
        pids = [self.run_in_folder(value).stdout.strip() for value in ("1", "on", " Yes ", "TRUE")]
        names = [f"gpumem-trace.5.{socket.gethostname()}.{pid}.csv" for pid in pids]
        self.assertCountEqual([path.name for path in self.folder.iterdir()], names)
        self.assert_opens(self.folder / names[0])

    def test_off_writes_nothing(self):
        for value in ("0", "off", " No ", "FALSE", "none", ""):
            result = self.run_in_folder(value)
            self.assertEqual((result.status, result.stderr, list(self.folder.iterdir())), (0, "", []))

    def test_a_killed_process_leaves_most_of_its_log(self):
        self.trace("crash", status=-signal.SIGKILL)
        self.assertGreater(self.log.read_text().count("\n"), ROUNDS)
        self.assert_opens(self.log)
        self.assertIn("cut short", run(os.environ["COMMAND"], "replay", self.log, GPUMEM_GPU="no").stdout)

    def test_a_log_cut_inside_a_label_opens(self):
        self.trace("labels", "first", "second")
        text = self.log.read_text()
        self.log.write_text(text[: text.index("second") + 3])
        self.assert_opens(self.log)

    def test_a_file_that_cannot_be_written_gets_one_warning(self):
        for path in ("/dev/full", f"{self.folder}/absent/log.csv", str(self.folder)):
            with self.subTest(path):
                result = run(WORKLOAD, "many", GPUMEM_TRACE=path)
                self.assertEqual((result.status, result.stderr.count("\n")), (0, 1), result.stderr)
                self.assertIn(path, result.stderr)

    def test_two_processes_with_one_name_each_leave_a_whole_trace(self):
        log = self.folder / "log.csv"
        log.write_text("an older and longer trace\n" * 1000)
        environment = {**os.environ, "GPUMEM_TRACE": str(log)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([WORKLOAD, "hold"], env=environment, **pipes) as first:
            self.assertIn(b"holding\n", (first.stdout.readline(), first.stdout.readline()))
            second = self.trace("calls")
        own = self.folder / f"log.{second.stdout.strip()}.csv"
        self.assert_once(second.stderr, f"another process is writing .* so this one writes {own}")
        self.assertEqual([row["Size"] for row in read(log)], ["111", "111", "333", "333"])
        self.assertEqual(len(read(own)), 10)

    def test_a_forked_child_neither_repeats_nor_spoils_its_parents_rows(self):
        for name in ("one.csv", "%p.csv"):
            with self.subTest(name):
                result = run(WORKLOAD, "fork", GPUMEM_TRACE=f"{self.folder}/{name}")
                self.assertEqual(result.status, 0, result.stderr)
                rows = read(self.folder / name.replace("%p", result.stdout.strip()))
                self.assertEqual([row["Size"] for row in rows[:9]], ["111", "111", "333", "333"])

    def test_nor_does_one_that_has_its_parents_process_id(self):
        as_first_process = ("unshare", "--map-root-user", "--pid", "--fork")
        if run(*as_first_process, "true").status != 0:
            self.skipTest("no namespace may be made")
        variables = {"GPUMEM_TRACE": f"{self.folder}/one.csv", "GPUMEM_STATS": "stderr"}
        result = run(*as_first_process, WORKLOAD, "fork_into_namespace", **variables)
        self.assertEqual(result.status, 0, result.stderr)
        self.assertEqual(
            [row["Size"] for row in read(self.folder / "one.csv")[:9]], ["111", "111", "333", "333"]
        )
        self.assertEqual(
            len(result.stderr.splitlines()), len(run(WORKLOAD, "fork", **variables).stderr.splitlines())
        )


class Version1(TraceTest):
    def test_the_sample_opens(self):
        self.assert_opens(SAMPLE)

    def test_todays_log_starts_with_the_samples_columns(self):
        self.trace("calls")
        old, new = list(read(SAMPLE)[0]), list(read(self.log)[0])
        self.assertEqual(new[: len(old)], old)
        self.assertEqual(old[:6], ["Thread", "Time", "Action", "Pointer", "Size", "Stream"])
