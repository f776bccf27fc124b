"""Signals in both directions. No driver is needed."""

import fcntl
import os
import pty
import signal
import subprocess
import sys
import termios
from signal import SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGSEGV, SIGTERM, SIGTSTP, SIGUSR1

from support import COMMAND, PATIENCE_SECONDS, CommandTest, gpumem

# Prints the number of each signal it gets, until SIGTERM.
LISTENER = f"""
import signal
wanted = signal.valid_signals() - {{signal.SIGALRM, signal.SIGTSTP}}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
signal.alarm({PATIENCE_SECONDS})
print("ready", flush=True)
while (number := signal.sigwait(wanted)) != signal.SIGTERM:
    print(int(number), flush=True)
"""


def setUpModule():
    # Programs inherit what is ignored: SIGINT in a script's background job, and SIGTSTP in a shell's $(...).
    signal.signal(SIGINT, signal.default_int_handler)
    signal.signal(SIGTSTP, signal.SIG_DFL)


class Signals(CommandTest):
    def listen(self, **options):
        command = [COMMAND, "run", sys.executable, "-c", LISTENER]
        run = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)
        self.addCleanup(run.communicate)
        self.addCleanup(run.kill)
        self.assertEqual(run.stdout.readline(), "ready\n")
        return run

    def listen_on_terminal(self):
        keyboard, terminal = pty.openpty()
        run = self.listen(
            stdin=terminal, start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        )
        os.close(terminal)
        return run, keyboard

    def assert_hears(self, run, number):
        self.assertEqual(run.stdout.readline(), f"{int(number)}\n")

    def test_signals_sent_to_the_command_reach_the_program(self):
        run = self.listen()
        for number in (SIGHUP, SIGINT, SIGUSR1, signal.SIGRTMIN + 1):
            run.send_signal(number)
            self.assert_hears(run, number)
        run.terminate()
        self.assertEqual(run.wait(PATIENCE_SECONDS), 0)

    def test_the_command_dies_by_the_programs_signal_after_its_summary(self):
        for number in (SIGINT, SIGTERM, SIGKILL, SIGSEGV, SIGPIPE):
            done = gpumem("run", "sh", "-c", f"ulimit -c 0; kill -{int(number)} $$")
            self.assertEqual(done.returncode, -number)
            self.assertIn("no allocation was caught", done.stderr)

    def test_ctrl_c_arrives_once(self):
        run, keyboard = self.listen_on_terminal()
        self.addCleanup(os.close, keyboard)
        # Stopped, the command cannot send a copy so early that it would merge with the terminal's.
        run.send_signal(signal.SIGSTOP)
        os.waitpid(run.pid, os.WUNTRACED)
        os.write(keyboard, b"\x03")
        self.assert_hears(run, SIGINT)
        run.send_signal(SIGCONT)
        self.assert_hears(run, SIGCONT)

    def test_a_hang_up_reaches_the_program(self):
        run, keyboard = self.listen_on_terminal()
        os.close(keyboard)
        self.assert_hears(run, SIGHUP)

    def test_the_job_stops_and_continues(self):
        run = self.listen(preexec_fn=os.setpgrp)
        run.send_signal(SIGTSTP)
        self.assertEqual(os.WSTOPSIG(os.waitpid(run.pid, os.WUNTRACED)[1]), SIGTSTP)
        run.send_signal(SIGCONT)
        self.assert_hears(run, SIGCONT)

    def test_killing_the_command_kills_the_program(self):
        run = self.listen(env={**os.environ, "TMPDIR": str(self.folder)})
        run.kill()
        # The pipe closes only when the program has gone too, and its own alarm comes later than this.
        self.assertEqual(run.communicate(timeout=PATIENCE_SECONDS / 2)[0], "")

    def test_the_program_inherits_the_callers_signal_state(self):
        def unusual_state():
            signal.signal(SIGHUP, signal.SIG_IGN)
            signal.signal(SIGCHLD, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [SIGUSR1])

        def state_under(*launcher):
            command = [*launcher, "grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]
            options = {"capture_output": True, "check": True, "timeout": PATIENCE_SECONDS}
            return subprocess.run(command, preexec_fn=unusual_state, **options).stdout

        self.assertEqual(state_under(COMMAND, "run"), state_under())
