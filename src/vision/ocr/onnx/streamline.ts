import { floatAttribute, type Graph, integerAttribute, integersAttribute, type Node } from './graph.ts';

/** `x * scale + shift` */
interface Affine {
  scale: number;
  shift: number;
}

/** Weights under this change nothing, and their products are so small that some processors slow down on them. */
const NEGLIGIBLE = 1e-15;

const opsAt = (nodes: Node[], at: number, count: number) =>
  nodes
    .slice(at, at + count)
    .map((node) => node.op)
    .join(' ');

function affineAt({ nodes, tensors }: Graph, at: number): Affine | undefined {
  if (opsAt(nodes, at, 2) !== 'Mul Add') return undefined;
  const [scale, shift] = nodes
    .slice(at, at + 2)
    .map(({ inputs }) => inputs.map((name) => tensors.get(name)).find(Boolean)?.values);
  return scale?.length === 1 && shift?.length === 1 ? { scale: scale[0]!, shift: shift[0]! } : undefined;
}

/** A function of its own, so that it is compiled to fast code once and early. */
function scaleWeights(weights: Float32Array, scale: number): void {
  for (let i = 0; i < weights.length; i++) weights[i] = weights[i]! * scale * Number(Math.abs(weights[i]!) >= NEGLIGIBLE);
}

/** An affine step as a convolution of each channel with one weight. */
function affineNode({ tensors }: Graph, input: string, output: string, channels: number, { scale, shift }: Affine): Node {
  tensors.set(`${output}.scale`, { dims: [channels, 1, 1, 1], values: new Float32Array(channels).fill(scale) });
  tensors.set(`${output}.shift`, { dims: [channels], values: new Float32Array(channels).fill(shift) });
  const attributes = [integerAttribute('group', channels), integersAttribute('kernel_shape', [1, 1])];
  return { op: 'Conv', inputs: [input, `${output}.scale`, `${output}.shift`], outputs: [output], attributes };
}

/** Moves an affine step into the weights of the unpadded 1x1 convolution that alone takes its result. */
function foldForward({ nodes, tensors }: Graph, input: string, output: string, { scale, shift }: Affine): boolean {
  const [next, another] = nodes.filter((node) => node.inputs.includes(output));
  const [weights, bias] = [1, 2].map((index) => tensors.get(next?.inputs[index] ?? ''));
  if (another || next?.op !== 'Conv' || !bias || weights?.dims[2] !== 1 || weights.dims[3] !== 1) return false;
  const inputs = weights.dims[1]!;
  for (let out = 0, at = 0; out < bias.values.length; out++) {
    let sum = 0;
    for (const end = at + inputs; at < end; at++) {
      sum += weights.values[at]!;
      weights.values[at]! *= scale;
    }
    bias.values[out]! += sum * shift;
  }
  next.inputs[0] = input;
  return true;
}

/** The recogniser was trained on strips 32 pixels high too, but its export averages three rows where those leave two. */
export function allowLowStrips({ nodes }: Graph): void {
  for (const node of nodes.filter(({ op }) => op === 'AveragePool'))
    node.attributes = [
      integersAttribute('kernel_shape', [3, 2]),
      integersAttribute('strides', [3, 2]),
      integersAttribute('pads', [0, 0, 1, 0]),
    ];
}

/**
 * PP-OCRv4 follows each convolution with an affine step, a hard swish and another affine step, exported as eight
 * operations that each pass over all the data. This gives the same numbers with two or three.
 */
export function streamline(graph: Graph): void {
  const { nodes, tensors } = graph;
  for (let at = 0; at < nodes.length; at++) {
    const conv = nodes[at]!;
    const [weights, bias] = [1, 2].map((index) => tensors.get(conv.inputs[index] ?? '')?.values);
    const before = conv.op === 'Conv' && affineAt(graph, at + 1);
    if (!before || !weights || !bias) continue;
    scaleWeights(weights, before.scale);
    for (let i = 0; i < bias.length; i++) bias[i] = bias[i]! * before.scale + before.shift;
    conv.outputs = nodes.splice(at + 1, 2)[1]!.outputs;

    const after = opsAt(nodes, at + 1, 4) === 'Add Clip Mul Div' && affineAt(graph, at + 5);
    if (!after) continue;
    const [input, output] = [conv.outputs[0]!, nodes[at + 6]!.outputs[0]!];
    const [gate, swish] = [`${input}.gate`, `${input}.swish`];
    const steps: Node[] = [
      {
        op: 'HardSigmoid',
        inputs: [input],
        outputs: [gate],
        attributes: [floatAttribute('alpha', 1 / 6), floatAttribute('beta', 0.5)],
      },
      { op: 'Mul', inputs: [input, gate], outputs: [swish], attributes: [] },
    ];
    if (!foldForward(graph, swish, output, after)) steps.push(affineNode(graph, swish, output, bias.length, after));
    nodes.splice(at + 1, 6, ...steps);
  }
}
