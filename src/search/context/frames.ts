// Frames in order of time, as assembly/search/context/frames.ts lays them out.

import type { Ref } from '../../wasm/struct.js';
import { FramesStruct, type PosteriorWorkspace, StepsStruct } from '../../wasm/search.js';
import type { Pointer } from '../../wasm/workspace.js';

export function paddedWidth(dim: number): number {
  return 8 * Math.ceil(dim / 8);
}

export class Frames {
  readonly width: number;
  /** How far the context reaches back and ahead. */
  readonly lead: number;
  readonly lag: number;
  /** The size of a coarse stacked row. */
  readonly stackBytes: number;
  readonly units: Pointer;
  readonly pointer: Ref<'Frames'>;

  constructor(
    private readonly workspace: PosteriorWorkspace,
    dim: number,
    offsets: readonly number[],
    count: number,
  ) {
    const width = (this.width = paddedWidth(dim));
    this.lead = 0 - offsets[0];
    this.lag = offsets.at(-1)!;
    this.stackBytes = 2 * width * offsets.length;
    this.units = workspace.allocate(count * width * 4);
    this.pointer = FramesStruct.create(workspace, {
      dim,
      width,
      offsets: workspace.put(Int32Array.from(offsets)),
      offsetCount: offsets.length,
      lead: this.lead,
      lag: this.lag,
      scale: Math.floor(Math.sqrt(1e9 / offsets.length) - Math.sqrt(dim) / 2),
      units: this.units,
      coarse: workspace.allocate(count * width * 2),
      edges: workspace.allocate(count * 2),
      squares: workspace.allocate(count * 4),
    });
  }

  allocateSteps(): Ref<'Steps'> {
    const { workspace } = this;
    const count = this.stackBytes / 16;
    const steps = StepsStruct.create(workspace, {
      copied: workspace.allocate(count * 4),
      inPlace: workspace.allocate(count * 4),
      count,
    });
    workspace.kernels.fillSteps(this.pointer, steps);
    return steps;
  }
}
