"""Long work that is done a little in each frame, such as a census or a check of the shaders."""

from collections.abc import Iterator

from ferment.app.state.notices import Notices
from ferment.util.work import work_on

# Each job is a generator that yields wherever it may be interrupted. Its key is also the topic of its notices.
Jobs = dict[str, Iterator[object]]


def run_jobs(jobs: Jobs, notices: Notices, seconds: float) -> None:
    """Give each job about so many seconds. One that finishes or fails is removed, and a failure becomes a notice."""
    for topic in list(jobs):
        job = jobs.pop(topic)
        with notices.catching(topic):
            if not work_on(job, seconds):
                jobs[topic] = job
