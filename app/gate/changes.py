"""What a pull request changes. Whatever keeps this from being known is an error, never an empty answer."""

import re
from dataclasses import dataclass

from design_jury.app.gate.job import Job, given, pathspecs
from design_jury.app.gate.repository import Content, Repository
from design_jury.consensus.errors import InputError

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


@dataclass(frozen=True)
class Changes:
    base: str
    """The base branch's commit, which holds the jury's configuration."""
    files: dict[str, Content]
    """Added or changed. A renamed file counts as added."""
    any_match: bool


def find_changes(job: Job) -> Changes:
    repository, globs = Repository(job.checkout), pathspecs()
    if repository.maybe("rev-parse", "--show-cdup", "--is-inside-work-tree") not in ("true\n", "\ntrue"):
        raise InputError(f"{job.checkout} is not the root of a git checkout. Run actions/checkout first.")
    base, start = _base_and_start(job, repository)
    before, after = repository.files(start, globs), repository.files("HEAD", globs)
    changed = {name: content for name, content in after.items() if content != before.get(name)}
    return Changes(base, changed, bool(before or after))


def _base_and_start(job: Job, repository: Repository) -> tuple[str, str]:
    """The second is the commit against which HEAD shows the pull request's changes and no others."""
    head, named = repository.git("rev-parse", "HEAD"), given("base")
    if pull := job.pull_request:
        parents = repository.parents(head)
        is_test_merge = parents[1:] == [pull["head"]["sha"]]
        if not is_test_merge and head != pull["head"]["sha"]:
            raise InputError(
                "The checkout does not hold this pull request's latest commit, so its changes cannot be seen."
                " Give actions/checkout `ref: ${{ github.event.pull_request.head.sha }}`."
            )
        # The event's base can be older than the one that GitHub merged into.
        if is_test_merge and not named:
            base = _fetched(repository, parents[0])
            return base, base
    named = named or pull.get("base", {}).get("sha") or job.event.get("merge_group", {}).get("base_sha")
    if not named:
        raise InputError("This event has no base to compare with. Run on pull_request, or set `base`.")
    base = _fetched(repository, named)
    if _is_shallow(repository):
        _fetch(repository, "--unshallow", base, head)
    if start := repository.maybe("merge-base", base, head):
        return base, start
    raise InputError(f"The base {named} shares no history with the checkout. Check `base`.")


def _fetched(repository: Repository, name: str) -> str:
    """A branch is always asked of origin, since a copy here may be stale."""
    is_id = _COMMIT_ID.fullmatch(name)
    if is_id and repository.maybe("cat-file", "-t", name) == "commit":
        return name
    if not is_id and repository.maybe("check-ref-format", f"refs/heads/{name}") is None:
        raise InputError(f"`base` should be a branch or a full commit id, not {name!r}.")
    wanted = name if is_id else f"refs/heads/{name.removeprefix('refs/heads/')}"
    _fetch(repository, "--depth=1" if _is_shallow(repository) else "--quiet", wanted)
    return repository.git("rev-parse", "--verify", "FETCH_HEAD^{commit}")


def _is_shallow(repository: Repository) -> bool:
    return repository.git("rev-parse", "--is-shallow-repository") == "true"


def _fetch(repository: Repository, option: str, *wanted: str) -> None:
    try:
        repository.git("fetch", "--no-tags", "--no-recurse-submodules", option, "origin", *wanted)
    except InputError as error:
        raise InputError(
            f"The base {wanted[0]} could not be fetched, so the changes are unknown."
            f" Check that it exists, or give actions/checkout `fetch-depth: 0`. {error}"
        ) from error
