"""Safetensors to one Q4_0 GGUF file, which appears whole or not at all."""

import os
from contextlib import closing
from pathlib import Path

import gguf
import numpy as np

from design_jury.adapters.embedded import architecture, disk, snapshot, tensors, vocabulary
from design_jury.adapters.embedded.contract import Watcher
from design_jury.consensus.errors import InputError, ModelError


def convert(repository: str, folder: Path, target: Path, watcher: Watcher) -> None:
    """The caller holds the target's lock, so a partial file is that of a process that died."""
    partial = target.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    try:
        _write(repository, folder, partial, watcher)
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(target)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"The weights of {repository} cannot be converted: {error}. If the download is damaged, "
            f"delete {folder.parent.parent} and run again; otherwise choose another model."
        ) from error
    finally:
        partial.unlink(missing_ok=True)


def _write(repository: str, folder: Path, file: Path, watcher: Watcher) -> None:
    shape, words = architecture.read(repository, folder), vocabulary.read(repository, folder)
    names = snapshot.weight_files([path.name for path in folder.iterdir()])
    weights = tensors.read([folder / name for name in names], shape)
    done, total = 0, sum(tensor.size for tensor in weights)
    disk.require_room([(file.parent, total)])
    watcher.notice(
        f"Converting {repository} to 4 bits: {disk.size_text(total)}, into {file.parent}. This happens once."
    )
    with closing(gguf.GGUFWriter(file, shape.model_type)) as writer:
        writer.add_name(repository)
        writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
        writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        shape.describe(writer)
        words.describe(writer, shape.vocab_size)
        for tensor in weights:
            writer.add_tensor_info(tensor.name, tensor.source.shape, np.dtype(np.float32), tensor.size, tensor.kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor in weights:
            watcher.transfer(f"Converting {repository}", done, total)
            writer.write_tensor_data(tensor.quantised())
            done += tensor.size
    watcher.transfer(f"Converting {repository}", done, total)
