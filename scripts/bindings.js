// Writes the TypeScript side of a kernel module from the compiler's own view of it: the signature of each exported
// function, the value of each exported constant, and the layout of each struct that those functions can reach.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ElementKind, SourceKind } from 'assemblyscript';
import binaryen from 'assemblyscript/binaryen';

/** How src/wasm/struct.ts reads a field of each type. Any other field must be an address. */
const VIEWS = { i32: 'i32', u32: 'u32', usize: 'u32', f32: 'f32' };

/** The class of a type, unless it is a number or a Span, which is a bare address. */
function structOf(type) {
  const struct = type.getClass();
  return struct?.prototype.name === 'Span' ? null : struct;
}

function fieldsOf(struct) {
  return [...struct.members.values()]
    .filter((member) => member.kind === ElementKind.PropertyPrototype && member.isField)
    .map((member) => member.instance);
}

function describe(program, module) {
  /** By name. All instances of a generic class, such as List<T>, share one entry. */
  const structs = new Map();

  function typeOf(type) {
    const struct = structOf(type);
    if (struct) return `Ref<'${addStruct(struct)}'>`;
    if (type.getClass()) return 'Pointer';
    return { void: 'void', bool: 'boolean', usize: 'Pointer' }[type] ?? 'number';
  }

  function addStruct(struct) {
    const { name } = struct.prototype;
    const fields = fieldsOf(struct);
    const offsets = fields.map((field) => `${field.name}: ${field.memoryOffset}`).join(', ');
    if (structs.has(name)) {
      if (structs.get(name).offsets !== offsets) throw new Error(`two structs named ${name} differ`);
      return name;
    }
    const entry = { offsets };
    structs.set(name, entry);
    const views = fields.map((field) => {
      const view = field.type.getClass() ? 'u32' : VIEWS[field.type];
      if (!view) throw new Error(`${name}.${field.name} is ${field.type}; a shared field must have 32 bits`);
      return `${field.name}: '${view}'`;
    });
    const types = fields.map((field) => `${field.name}: ${typeOf(field.type)}`);
    entry.text = `export const ${name}Struct = /* @__PURE__ */ new Struct<'${name}', { ${types.join('; ')} }>(
  ${struct.nextMemoryOffset},
  { ${offsets} },
  { ${views.join(', ')} },
);`;
    return name;
  }

  const [constants, functions] = [[], []];
  const entry = [...program.filesByName.values()].find(
    ({ source, exports }) => source.sourceKind === SourceKind.UserEntry && exports,
  );
  for (const [name, element] of entry.exports) {
    if (element.kind === ElementKind.Global) {
      const { mutable, init } = binaryen.getGlobalInfo(module.getGlobal(element.internalName));
      if (mutable) throw new Error(`${name} is not known at compile time`);
      constants.push(`export const ${name}: number = ${binaryen.getExpressionInfo(init).value};`);
      module.removeExport(name);
    } else {
      const { signature, declaration } = program.resolver.resolveFunction(element, null);
      const parameters = signature.parameterTypes.map(
        (type, i) => `${declaration.signature.parameters[i].name.text}: ${typeOf(type)}`,
      );
      functions.push(`  ${name}(${parameters.join(', ')}): ${typeOf(signature.returnType)};`);
    }
  }

  return [
    `// Written by scripts/bindings.js from ${entry.source.normalizedPath}.`,
    ...(structs.size > 0 ? ["import { type Ref, Struct } from '../struct.js';"] : []),
    "import type { Pointer } from '../workspace.js';",
    ...constants,
    ...[...structs.values()].map(({ text }) => text),
    `export interface Kernels {\n${functions.join('\n')}\n}\n`,
  ].join('\n');
}

/** A compiler transform that writes the bindings of the module being compiled to `path`. */
export function writeBindings(path) {
  return class {
    afterCompile(module) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, describe(this.program, module));
    }
  };
}
