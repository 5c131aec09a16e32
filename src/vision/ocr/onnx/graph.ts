import {
  bytesOf,
  decode,
  encode,
  float,
  integer,
  integersOf,
  type Message,
  messagesOf,
  sized,
  textsOf,
  without,
} from './wire.ts';

// Field numbers, from onnx.proto.
const MODEL = { graph: 7 };
const GRAPH = { node: 1, initializer: 5, input: 11, valueInfo: 13 };
const NODE = { input: 1, output: 2, op: 4, attribute: 5 };
const ATTRIBUTE = { name: 1, float: 2, integer: 3, tensor: 5, integers: 8, type: 20 };
const ATTRIBUTE_TYPE = { float: 1, integer: 2, integers: 7 };
const TENSOR = { dims: 1, type: 2, floats: 4, name: 8, raw: 9 };
const VALUE = { name: 1, type: 2 };
const FLOAT = 1;

export interface Node {
  op: string;
  inputs: string[];
  outputs: string[];
  attributes: Message[];
}

export interface Tensor {
  dims: number[];
  values: Float32Array;
}

/** An ONNX model's operations in order, and its constants of floats by name. */
export interface Graph {
  nodes: Node[];
  tensors: Map<string, Tensor>;
}

const attribute = (name: string, type: number, values: Message): Message => [
  sized(ATTRIBUTE.name, name),
  ...values,
  integer(ATTRIBUTE.type, type),
];

export const floatAttribute = (name: string, value: number): Message =>
  attribute(name, ATTRIBUTE_TYPE.float, [float(ATTRIBUTE.float, value)]);
export const integerAttribute = (name: string, value: number): Message =>
  attribute(name, ATTRIBUTE_TYPE.integer, [integer(ATTRIBUTE.integer, value)]);
export const integersAttribute = (name: string, values: number[]): Message =>
  attribute(
    name,
    ATTRIBUTE_TYPE.integers,
    values.map((value) => integer(ATTRIBUTE.integers, value)),
  );

function readGraph(graph: Message): Graph {
  const tensors = new Map<string, Tensor>();
  const nodes: Node[] = [];
  for (const node of messagesOf(graph, GRAPH.node)) {
    const [op = ''] = textsOf(node, NODE.op);
    const [inputs, outputs, attributes] = [
      textsOf(node, NODE.input),
      textsOf(node, NODE.output),
      messagesOf(node, NODE.attribute),
    ];
    const [tensor = []] = op === 'Constant' ? messagesOf(attributes[0]!, ATTRIBUTE.tensor) : [];
    if (integersOf(tensor, TENSOR.type)[0] === FLOAT) {
      const [bytes] = [...bytesOf(tensor, TENSOR.raw), ...bytesOf(tensor, TENSOR.floats)];
      tensors.set(outputs[0]!, {
        dims: integersOf(tensor, TENSOR.dims),
        values: new Float32Array(new Uint8Array(bytes ?? []).buffer),
      });
    } else nodes.push({ op, inputs, outputs, attributes });
  }
  return { nodes, tensors };
}

function writeGraph({ nodes, tensors }: Graph): Message {
  const used = new Set(nodes.flatMap((node) => node.inputs));
  const writeNode = ({ op, inputs, outputs, attributes }: Node) =>
    sized(GRAPH.node, [
      ...inputs.map((name) => sized(NODE.input, name)),
      ...outputs.map((name) => sized(NODE.output, name)),
      sized(NODE.op, op),
      ...attributes.map((fields) => sized(NODE.attribute, fields)),
    ]);
  const writeTensor = ([name, { dims, values }]: [string, Tensor]) =>
    sized(GRAPH.initializer, [
      ...dims.map((length) => integer(TENSOR.dims, length)),
      integer(TENSOR.type, FLOAT),
      sized(TENSOR.name, name),
      sized(TENSOR.raw, new Uint8Array(values.buffer)),
    ]);
  return [...nodes.map(writeNode), ...[...tensors].filter(([name]) => used.has(name)).map(writeTensor)];
}

/** An input of floats with four dimensions, of which only the three channels are fixed. */
function freeInput(input: Message): Message {
  const dims = ['batch', 3, 'height', 'width'].map((dim) =>
    sized(1, [typeof dim === 'number' ? integer(1, dim) : sized(2, dim)]),
  );
  return [...without(input, VALUE.type), sized(VALUE.type, [sized(1, [integer(1, FLOAT), sized(2, dims)])])];
}

/** The model file with its graph changed by `edit`, and open to pictures of any size. */
export function editModel(file: Uint8Array, edit: (graph: Graph) => void): Uint8Array {
  const model = decode(file);
  const [fields = []] = messagesOf(model, MODEL.graph);
  const graph = readGraph(fields);
  edit(graph);
  const inputs = messagesOf(fields, GRAPH.input).map((input) => sized(GRAPH.input, freeInput(input)));
  const kept = without(fields, GRAPH.node, GRAPH.input, GRAPH.valueInfo);
  return encode([...without(model, MODEL.graph), sized(MODEL.graph, [...writeGraph(graph), ...inputs, ...kept])]);
}
