"""The download: announced first, and refused before the weights if the model could not be used."""

from pathlib import Path

from huggingface_hub import HfApi, constants, hf_hub_download

from design_jury.adapters.embedded import architecture, disk, hub, snapshot, vocabulary
from design_jury.adapters.embedded.contract import Watcher
from design_jury.consensus.errors import ModelError

# Of 16-bit weights: 4.5 bits each, and 8.5 for the embeddings, which are a large share of a small model.
CONVERTED_SHARE = 0.35


def fetch(repository: str, models: Path, watcher: Watcher) -> Path:
    """Returns a GGUF file, or a folder to convert into `models`."""
    with hub.visiting(repository):
        names = {file.rfilename for file in HfApi().model_info(repository, timeout=30).siblings or []}
        if parts := snapshot.gguf_files(names):
            download = _Download(repository, parts, watcher)
            download.announce({})
            return download.get(parts)
        weights = snapshot.weight_files(names)
        if not weights or not names.issuperset([snapshot.CONFIG, *snapshot.TOKENIZER]):
            raise architecture.unsupported(repository, "it has no 4-bit GGUF file, and no safetensors with a tokenizer")
        folder = Path(hf_hub_download(repository, snapshot.CONFIG, tqdm_class=hub.silent_bar(lambda _: None))).parent
        architecture.read(repository, folder)
        tokenizer = [name for name in (*snapshot.TOKENIZER, snapshot.TEMPLATE) if name in names]
        download = _Download(repository, tokenizer + weights, watcher)
        download.announce({models: int(sum(download.sizes[name] for name in weights) * CONVERTED_SHARE)})
        download.get(tokenizer)
        vocabulary.read(repository, folder)
        if download.get(weights).parent != folder:
            raise ModelError(f"{repository} changed during the download. Run again.")
        return folder


def fetch_files(repository: str, names: list[str], watcher: Watcher) -> None:
    with hub.visiting(repository):
        download = _Download(repository, names, watcher)
        download.announce({})
        download.get(names)


class _Download:
    def __init__(self, repository: str, names: list[str], watcher: Watcher) -> None:
        self.repository, self.watcher = repository, watcher
        files = {name: hf_hub_download(repository, name, dry_run=True) for name in names}
        self.sizes = {name: file.file_size or 0 for name, file in files.items()}
        self.missing = {name: self.sizes[name] for name, file in files.items() if file.will_download}
        self.total = sum(self.missing.values())
        self.done = 0

    def announce(self, later_needs: dict[Path, int]) -> None:
        cache = Path(constants.HF_HUB_CACHE)
        disk.require_room([(cache, self.total), *later_needs.items()])
        self.watcher.notice(
            f"Downloading {self.repository} from Hugging Face: {disk.size_text(self.total)}, into {cache}. "
            "This happens once, and it is safe to interrupt."
        )
        self._advance(0)

    def get(self, names: list[str]) -> Path:
        """Returns the first of the files."""
        paths = []
        for name in names:
            end = self.done + self.missing.get(name, 0)
            paths.append(Path(hf_hub_download(self.repository, name, tqdm_class=hub.silent_bar(self._advance))))
            self._advance(end - self.done)
        return paths[0]

    def _advance(self, count: int) -> None:
        self.done += count
        self.watcher.transfer(f"Downloading {self.repository}", min(self.done, self.total), self.total)
