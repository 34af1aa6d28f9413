"""Python loads this first, whatever script starts lit. It makes a worker of that lit."""
import tcrun_lit.start

tcrun_lit.start.install()
