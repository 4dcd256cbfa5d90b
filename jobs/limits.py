"""What jobs may take. docs/limits.md states these."""

JOBS_PER_PERSON = 4  # unfinished at one time
JOBS_PER_ADDRESS = 60
BLOCKING_JOBS_PER_ASKER = 60  # each holds a request open, and ends with it
LONG_PROCESSES_PER_ASKER = 2
SHORT_PROCESSES = 2  # in each worker, beside the long lane's settings.JOB_PROCESSES
SHORT_SECONDS = 2  # of running, after which work has proved long
JOB_SECONDS = 120
JOB_BYTES = 3 * 2**30
JOB_ATTEMPTS = 3
JOB_KEPT_SECONDS = 3600
