"""Safetensors weights, read and quantised a few rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from pathlib import Path

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from design_jury.adapters.embedded.architecture import Architecture

_QUANTISED_BLOCK = 32


@dataclass(frozen=True)
class Tensor:
    name: str
    source: LocalTensor
    head_size: int

    @property
    def kind(self) -> Kind:
        if len(self.source.shape) == 1:
            return Kind.F32
        if self.source.shape[-1] % _QUANTISED_BLOCK:
            return Kind.F16
        # Four bits in the embeddings cost more accuracy than anywhere else.
        return Kind.Q8_0 if self.name in ("token_embd.weight", "output.weight") else Kind.Q4_0

    @property
    def size(self) -> int:
        return prod(gguf.quant_shape_to_byte_shape(self.source.shape, self.kind))

    def quantised(self) -> NDArray[np.uint8]:
        return np.concatenate([gguf.quantize(rows, self.kind).view(np.uint8).ravel() for rows in self._heads()])

    def _heads(self) -> Iterator[NDArray[np.float32]]:
        stored, width = Kind[self.source.dtype], self.source.shape[-1]
        raw = np.asarray(self.source.mmap_bytes()).reshape(prod(self.source.shape[:-1]), -1)
        for start in range(0, len(raw), self.head_size):
            rows = gguf.dequantize(raw[start : start + self.head_size], stored)
            if self.name.endswith(("attn_q.weight", "attn_k.weight")):
                # Hugging Face rotates a head's two halves against each other, and llama.cpp its neighbouring rows.
                rows = rows.reshape(2, -1, width).swapaxes(0, 1)
            yield rows.reshape(-1, width)


def read(files: list[Path], shape: Architecture) -> list[Tensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[shape.model_type.upper()], shape.num_hidden_layers)
    tensors = []
    for file in files:
        for name, source in SafetensorsLocal(file).tensors.items():
            if name.endswith("rotary_emb.inv_freq"):  # Follows from the configuration.
                continue
            known = names.get_name(name, try_suffixes=(".weight",))
            if known is None or source.dtype not in ("BF16", "F16", "F32"):
                raise ValueError(f"unexpected tensor {name!r} of type {source.dtype!r}")
            tensors.append(Tensor(known, source, shape.head_size))
    return tensors
