"""Work that is too long for a web process: `queue` asks for it, `runner` has it done, `results` keeps what it made."""

from patterns.jobs.runner import run_jobs

__all__ = ["run_jobs"]
