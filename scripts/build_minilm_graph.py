"""Writes ontokit/data/minilm.onnx: the layers of MiniLM in int8, without their weights.

Each token's activations get a scale of their own. ONNX Runtime's own quantisation takes one scale from the
whole batch, which would make a text's vector depend on the texts beside it.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ontokit.models.minilm import GRAPH, WIDTH

LAYERS, HEADS, INNER, EPSILON = 6, 12, 1536, 1e-12
FUSED = "com.microsoft"

nodes = []
constants = {"zero_point": np.uint8(128), "step": np.float32(1 / 127), "tiny": np.float32(1e-9)}
initializers = [numpy_helper.from_array(np.array(value), name) for name, value in constants.items()]


def node(operator: str, *inputs: str, **attributes: object) -> str:
    nodes.append(helper.make_node(operator, inputs, [f"value{len(nodes)}"], **attributes))
    return nodes[-1].output[0]


def weight(name: str, *shape: int, kind: int = TensorProto.FLOAT) -> str:
    tensor = TensorProto(name=name, dims=shape, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="given-at-run-time")
    initializers.append(tensor)
    return name


def quantised(values: str) -> tuple[str, str]:
    largest = node("Max", node("ReduceMax", node("Abs", values), axes=[-1]), "tiny")
    return node("QuantizeLinear", node("Div", values, largest), "step", "zero_point"), largest


def linear(source: tuple[str, str], name: str, rows: int = WIDTH, columns: int = WIDTH) -> tuple[str, str]:
    """The product, and the bias that is still to be added."""
    matrix = weight(f"{name}.weight", rows, columns, kind=TensorProto.INT8)
    scales = weight(f"{name}.weight.scale", columns)
    product = node("MatMulIntegerToFloat", source[0], matrix, "step", scales, "zero_point", domain=FUSED)
    return node("Mul", product, source[1]), weight(f"{name}.bias", columns)


def norm_weights(name: str) -> list[str]:
    return [weight(f"{name}.LayerNorm.{part}", WIDTH) for part in ("weight", "bias")]


def output(values: str, skipped: str, name: str, rows: int) -> str:
    product, bias = linear(quantised(values), f"{name}.dense", rows)
    summed = node("Add", node("Add", product, bias), skipped)
    return node("LayerNormalization", summed, *norm_weights(name), epsilon=EPSILON)


def main() -> None:
    hidden = node("LayerNormalization", "embedded", *norm_weights("embeddings"), epsilon=EPSILON)
    for name in (f"encoder.layer.{number}" for number in range(LAYERS)):
        source = quantised(hidden)
        parts = [
            node("Add", *linear(source, f"{name}.attention.self.{p}")) for p in ("query", "key", "value")
        ]
        attended = node("MultiHeadAttention", *parts, num_heads=HEADS, domain=FUSED)
        hidden = output(attended, hidden, f"{name}.attention.output", WIDTH)
        inner = linear(quantised(hidden), f"{name}.intermediate.dense", columns=INNER)
        hidden = output(node("BiasGelu", *inner, domain=FUSED), hidden, f"{name}.output", INNER)
    ends = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", "tokens", WIDTH])]
        for name in ("embedded", hidden)
    )
    graph = helper.make_graph(nodes, "minilm", *ends, initializers)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=opsets), GRAPH)


if __name__ == "__main__":
    main()
