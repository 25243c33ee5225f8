// Writes an ONNX graph whose weights stay in another file. The field numbers are those of onnx.proto.

import { PbfWriter } from 'pbf';

/** ONNX's codes for the types of values. */
export const ELEMENT_TYPES = { F32: 1, I64: 7, F16: 10, BF16: 16 } as const;

const [IR_VERSION, OPSET] = [9, 20];
/** onnxruntime's own operators are named as in `com.microsoft:MultiHeadAttention`. */
const RUNTIME_DOMAIN = 'com.microsoft';
const [FLOAT_ATTRIBUTE, INT_ATTRIBUTE, INTS_ATTRIBUTE] = [1, 2, 7];
const EXTERNAL = 1;

/** A number is an integer unless it is marked as a float. */
type Attribute = number | number[] | { float: number };

/** A message is a list of numbered fields, each an integer, a string, a float or a message. */
type Message = [field: number, value: number | string | { float: number } | Message][];

function writeFields(message: Message, writer: PbfWriter): void {
  for (const [field, value] of message) {
    if (typeof value === 'number') writer.writeVarintField(field, value);
    else if (typeof value === 'string') writer.writeStringField(field, value);
    else if (Array.isArray(value)) writer.writeMessage(field, writeFields, value);
    else writer.writeFloatField(field, value.float);
  }
}

function repeated(field: number, values: readonly Message[number][1][]): Message {
  return values.map((value) => [field, value]);
}

/** The messages that are used here, with the number of each field. */
const FIELDS = {
  model: { irVersion: 1, graph: 7, opset: 8 },
  opset: { domain: 1, version: 2 },
  graph: { node: 1, name: 2, initializer: 5, input: 11, output: 12 },
  node: { input: 1, output: 2, operator: 4, attribute: 5, domain: 7 },
  attribute: { name: 1, float: 2, int: 3, ints: 8, type: 20 },
  tensor: { dims: 1, type: 2, integers: 7, name: 8, external: 13, location: 14 },
  entry: { key: 1, value: 2 },
  value: { name: 1, type: 2 },
  type: { tensor: 1 },
  tensorType: { element: 1 },
} as const;

/** A field whose value is a list is repeated. */
function encode<Kind extends keyof typeof FIELDS>(
  kind: Kind,
  fields: { [Name in keyof (typeof FIELDS)[Kind]]?: number | string | readonly Message[number][1][] },
): Message {
  return Object.entries(fields).flatMap(([name, value]) =>
    repeated((FIELDS[kind] as Record<string, number>)[name], Array.isArray(value) ? value : [value]),
  );
}

function encodeAttribute([name, value]: [string, Attribute]): Message {
  if (typeof value === 'number') return encode('attribute', { name, int: value, type: INT_ATTRIBUTE });
  return Array.isArray(value)
    ? encode('attribute', { name, ints: value, type: INTS_ATTRIBUTE })
    : encode('attribute', { name, float: [value], type: FLOAT_ATTRIBUTE });
}

function floatsNamed(name: string): Message {
  const tensor = [encode('tensorType', { element: ELEMENT_TYPES.F32 })];
  return encode('value', { name, type: [encode('type', { tensor })] });
}

/** Each method adds a value to the graph, and returns its name. */
export class Graph {
  private readonly nodes: Message[] = [];
  private readonly tensors: Message[] = [];

  /** A tensor that is `length` bytes of the file `location`, from `offset` on. */
  external(
    type: number,
    dims: number[],
    place: { location: string; offset: number; length: number },
  ): string {
    const name = `tensor${this.tensors.length}`;
    const external = Object.entries(place).map(([key, value]) => encode('entry', { key, value: `${value}` }));
    this.tensors.push(encode('tensor', { dims, type, name, external, location: EXTERNAL }));
    return name;
  }

  integers(...integers: number[]): string {
    const name = `tensor${this.tensors.length}`;
    this.tensors.push(encode('tensor', { dims: integers.length, type: ELEMENT_TYPES.I64, name, integers }));
    return name;
  }

  add(operation: string, input: string[], attributes: Record<string, Attribute> = {}): string {
    const output = `value${this.nodes.length}`;
    const [operator, domain = ''] = operation.split(':').toReversed();
    const attribute = Object.entries(attributes).map(encodeAttribute);
    this.nodes.push(encode('node', { input, output, operator, attribute, domain }));
    return output;
  }

  /** The bytes of an .onnx file with one input and one output, both of floats. */
  toBytes(input: string, output: string): Uint8Array {
    const graph = encode('graph', {
      node: this.nodes,
      name: 'earshot',
      initializer: this.tensors,
      input: [floatsNamed(input)],
      output: [floatsNamed(output)],
    });
    const opset = [
      encode('opset', { version: OPSET }),
      encode('opset', { domain: RUNTIME_DOMAIN, version: 1 }),
    ];
    const writer = new PbfWriter();
    writeFields(encode('model', { irVersion: IR_VERSION, graph: [graph], opset }), writer);
    return writer.finish();
  }
}
