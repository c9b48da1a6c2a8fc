"""The other ways to run BERT, each set up for throughput. Each is the model alone, on pieces that are ready."""

import contextlib
import functools
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Batch = dict[str, Any]
Runner = Callable[[list[Batch]], list[Any]]
"""Gives each batch's last hidden states."""

CORES = len(os.sched_getaffinity(0))


@dataclass
class Model:
    folder: str
    layers: int
    cache: Path
    samples: list[Batch]

    def file(self, name: str) -> Path:
        self.cache.mkdir(parents=True, exist_ok=True)
        return self.cache / f"{Path(self.folder).name}-{self.layers}-layers-{name}"

    def load(self, **options: Any) -> Any:
        from transformers import BertModel

        return BertModel.from_pretrained(self.folder, num_hidden_layers=self.layers, **options).eval()

    def traceable(self, attention: str = "sdpa") -> tuple[Any, Batch]:
        import torch

        class Plain(torch.nn.Module):  # type: ignore[misc]
            def __init__(self, bert: Any) -> None:
                super().__init__()
                self.bert = bert

            def forward(self, input_ids: Any, attention_mask: Any) -> Any:
                return self.bert(input_ids=input_ids, attention_mask=attention_mask)[0]

        example = {name: torch.tensor(values) for name, values in self.samples[0].items()}
        return Plain(self.load(add_pooling_layer=False, attn_implementation=attention)).eval(), example


def padded(sentences: list[list[int]]) -> Batch:
    ids = np.array([row + [0] * (max(map(len, sentences)) - len(row)) for row in sentences])
    return {"input_ids": ids, "attention_mask": (ids != 0).astype(np.int64)}


def sorted_batches(sentences: list[list[int]], most_pieces: int) -> list[Batch]:
    """By length, so that there is next to no padding."""
    groups: list[list[list[int]]] = [[]]
    for sentence in sorted(sentences, key=len):
        if groups[-1] and (len(groups[-1]) + 1) * len(sentence) > most_pieces:
            groups.append([])
        groups[-1].append(sentence)
    return [padded(group) for group in groups]


def speed(runner: Runner, batches: list[Batch]) -> float:
    start = time.perf_counter()
    runner(batches)
    return int(sum(batch["attention_mask"].sum() for batch in batches)) / (time.perf_counter() - start)


def on_all_cores(encode: Callable[[Batch], Any]) -> Runner:
    """A batch for each core, which beats all cores on each batch."""
    pool = ThreadPoolExecutor(CORES)
    return lambda batches: list(pool.map(encode, batches))


def openvino(model: Model, int8: bool) -> Runner:
    """Without int8 it takes bf16 where the CPU has it."""
    os.environ["CI"] = "true"  # OpenVINO's switch for sending no telemetry
    import openvino as ov

    file = model.file("int8.xml" if int8 else "float.xml")
    if not file.exists():
        import nncf

        bert, example = model.traceable()
        converted = ov.convert_model(bert, example_input=example)
        if int8:
            with contextlib.redirect_stdout(sys.stderr):
                converted = nncf.quantize(converted, nncf.Dataset(model.samples), model_type=nncf.ModelType.TRANSFORMER)
        ov.save_model(converted, file)
    hints = {"PERFORMANCE_HINT": "THROUGHPUT"}
    if os.environ.get("ONEDNN_MAX_CPU_ISA") == "AVX2":
        hints["INFERENCE_PRECISION_HINT"] = "f32"  # it would still choose bf16, and then fail
    queue = ov.AsyncInferQueue(ov.Core().compile_model(file, "CPU", hints))

    def run(batches: list[Batch]) -> list[Any]:
        states: list[Any] = [None] * len(batches)
        queue.set_callback(lambda request, index: states.__setitem__(index, request.get_output_tensor(0).data.copy()))
        for index, batch in enumerate(batches):
            queue.start_async(batch, index)
        queue.wait_all()
        return states

    return run


def onnx_runtime(model: Model) -> Runner:
    import onnxruntime

    file = model.file("int8.onnx")
    if not file.exists():
        import torch
        from onnxruntime.quantization import quantize_dynamic
        from onnxruntime.transformers.optimizer import optimize_model

        bert, example = model.traceable("eager")
        plain = model.file("float.onnx")
        axes = {name: {0: "sentences", 1: "pieces"} for name in example}
        torch.onnx.export(bert, (), plain, kwargs=example, input_names=list(example), dynamic_axes=axes, dynamo=False)
        optimize_model(str(plain), "bert").save_model_to_file(str(plain))
        quantize_dynamic(plain, file, per_channel=True, extra_options={"DefaultTensorType": 1})
        plain.unlink()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options)
    return on_all_cores(lambda batch: session.run(None, batch)[0])


def ctranslate2(model: Model) -> Runner:
    import ctranslate2 as ct2

    folder = model.file("ctranslate2")
    if not folder.exists():
        converter = ct2.converters.TransformersConverter(model.folder)
        converter.load_model = lambda *_, **__: model.load()
        converter.convert(str(folder), quantization="int8")
    encoder = ct2.Encoder(str(folder), compute_type="int8", inter_threads=CORES, intra_threads=1)

    def encode(batch: Batch) -> Any:
        return np.array(encoder.forward_batch([row[row != 0].tolist() for row in batch["input_ids"]]).last_hidden_state)

    return on_all_cores(encode)


def pytorch(model: Model, precision: str, device: str = "cpu", compiled: bool = False, pooled: bool = True) -> Runner:
    """On a GPU the states stay there, which flatters it."""
    import torch

    bert = model.load(add_pooling_layer=False)
    if precision == "int8":
        bert = torch.ao.quantization.quantize_dynamic(bert, {torch.nn.Linear})
    else:
        bert = bert.to(device, getattr(torch, precision))
    if compiled:
        bert = torch.compile(bert, dynamic=True)

    def encode(batch: Batch) -> Any:
        torch.set_num_threads(1 if pooled else CORES)
        with torch.inference_mode():
            return bert(**{name: torch.from_numpy(values).to(device) for name, values in batch.items()})[0]

    def run(batches: list[Batch]) -> list[Any]:
        states = [encode(batch) for batch in batches]
        if device == "cuda":
            torch.cuda.synchronize()
        return states

    return on_all_cores(encode) if pooled else run


def as_floats(states: Any) -> Any:
    return states if isinstance(states, np.ndarray) else states.float().cpu().numpy()


Peers = dict[str, Callable[[Model], Runner]]

ON_CPUS: Peers = {
    "OpenVINO int8": functools.partial(openvino, int8=True),
    "OpenVINO, its own precision": functools.partial(openvino, int8=False),
    "ONNX Runtime int8": onnx_runtime,
    "CTranslate2 int8": ctranslate2,
    "PyTorch int8": functools.partial(pytorch, precision="int8"),
    "PyTorch bf16": functools.partial(pytorch, precision="bfloat16"),
}

ON_A_GPU: Peers = {
    "PyTorch fp16": functools.partial(pytorch, precision="float16", device="cuda", pooled=False),
    "torch.compile fp16": functools.partial(pytorch, precision="float16", device="cuda", compiled=True, pooled=False),
}
