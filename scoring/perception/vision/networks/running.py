"""Runs a TFLite model, and leaves the operations that LiteRT lacks to Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from typing import Any

import cv2
import flatbuffers
import numpy as np
from ai_edge_litert.interpreter import Interpreter
from ai_edge_litert.schema_py_generated import ModelT
from flatbuffers import flexbuffers

from scoring.perception.vision.networks.weights import weights
from scoring.perception.vision.regions import Region

cv2.setNumThreads(1)


@dataclass(frozen=True)
class Stage:
    """A run of ordinary operations as a model of its own, or else one named operation."""

    inputs: list[int]
    outputs: list[int]
    model: bytes = b""
    operation: str = ""
    options: Any = None


class Network:
    def __init__(
        self,
        name: str,
        black: float = 0,
        operations: Mapping[str, Callable[..., list[np.ndarray]]] = {},
    ) -> None:
        """`black` is the value of a black pixel in the model's input, where white is 1."""
        self.side, self.stages, self._outputs = _stages(name)
        self._black = black
        self._steps = [
            _interpreter(stage.model)
            if stage.model
            else partial(operations[stage.operation], **stage.options)
            for stage in self.stages
        ]

    def __call__(
        self, picture: np.ndarray, region: Region, border: int = cv2.BORDER_REPLICATE
    ) -> list[np.ndarray]:
        seen = sampled(picture, region.matrix(self.side), self.side, border)
        scaled = seen[None] * np.float32((1 - self._black) / 255) + np.float32(self._black)
        tensors = {self.stages[0].inputs[0]: scaled}
        for stage, step in zip(self.stages, self._steps, strict=True):
            found = step(*(tensors[number] for number in stage.inputs))
            tensors.update(zip(stage.outputs, found, strict=True))
        return [tensors[number] for number in self._outputs]


def sampled(picture: np.ndarray, matrix: np.ndarray, side: int, border: int) -> np.ndarray:
    """A square whose pixels come from where the matrix puts them in the picture."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, matrix, (side, side), flags=flags, borderMode=border)


def _interpreter(model: bytes) -> Callable[..., list[np.ndarray]]:
    interpreter = Interpreter(model_content=model, num_threads=1)
    interpreter.allocate_tensors()
    inputs = [each["index"] for each in interpreter.get_input_details()]
    outputs = [each["index"] for each in interpreter.get_output_details()]

    def run(*given: np.ndarray) -> list[np.ndarray]:
        for number, tensor in zip(inputs, given, strict=True):
            interpreter.set_tensor(number, tensor)
        interpreter.invoke()
        return [interpreter.get_tensor(number) for number in outputs]

    return run


@cache
def _stages(name: str) -> tuple[int, list[Stage], list[int]]:
    """The side of the model's input, its stages, and the numbers of its output tensors."""
    model = ModelT.InitFromPackedBuf(weights(name), 0)
    graph = model.subgraphs[0]
    side, results = int(graph.tensors[graph.inputs[0]].shape[1]), list(graph.outputs)
    names = [(code.customCode or b"").decode() for code in model.operatorCodes]
    known, remaining, stages = set(graph.inputs), graph.operators, []
    for operation, group in groupby(graph.operators, lambda each: names[each.opcodeIndex]):
        run = list(group)
        remaining = remaining[len(run) :]
        made = {number for each in run for number in each.outputs}
        if operation:
            for each in run:
                packed = b"" if each.customOptions is None else bytes(each.customOptions)
                options = flexbuffers.Loads(packed) if packed else {}
                stages.append(Stage([*each.inputs], [*each.outputs], b"", operation, options))
        else:
            needed = {number for each in remaining for number in each.inputs} | set(results)
            graph.operators = run
            graph.inputs = sorted(known & {number for each in run for number in each.inputs})
            graph.outputs = sorted(made & needed)
            builder = flatbuffers.Builder()
            builder.Finish(model.Pack(builder), b"TFL3")
            stages.append(Stage(graph.inputs, graph.outputs, bytes(builder.Output())))
        known |= made
    return side, stages, results
