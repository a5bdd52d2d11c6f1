/** A compact frame's whole numbers, from how they differ from what the frames before them led to expect. */

import { Contexts, NUMBER_CONTEXTS, Reader } from "./arithmetic.ts";

const [DORMANT, INTRA, KINDS] = [0, 10, 11];
const DIFFERS = 1;
const SIGN = DIFFERS + 4 * KINDS;
const SIZE = SIGN + KINDS;
const MASK = SIZE + NUMBER_CONTEXTS * KINDS;
const LONGEST_REST = 24;

interface Parameter {
  level: number;
  move: number;
  expected: number;
  way: number;
  rest: number;
  kind: number;
}

function kindOf(speed: number, rest: number): number {
  if (speed) return 5 + [2, 4, 8, 16].filter((least) => speed >= least).length;
  return rest >= LONGEST_REST ? DORMANT : [1, 2, 4, 12].filter((least) => rest >= least).length;
}

function expect(parameter: Parameter, move: number): void {
  const speed = Math.abs(move);
  parameter.expected = (speed > 1 ? move : 0) + (speed > 3 ? Math.floor((move - parameter.move + 1) / 2) : 0);
  parameter.move = move;
  parameter.rest = speed ? 0 : parameter.rest + 1;
  parameter.way = Math.sign(move) || parameter.way;
  parameter.kind = kindOf(speed, parameter.rest);
}

/** A new one begins with an intra frame. */
export class Predictor {
  private readonly contexts = new Contexts();
  private readonly groups: Array<{ masked: boolean; parameters: Parameter[] }>;
  private intra = true;

  constructor(sizes: number[]) {
    const unknown = () => ({ level: 0, move: 0, expected: 0, way: 1, rest: LONGEST_REST, kind: INTRA });
    this.groups = sizes.map((length) => ({ masked: false, parameters: Array.from({ length }, unknown) }));
  }

  decode(body: Uint8Array): number[] {
    const reader = new Reader(this.contexts, body);
    for (const [index, group] of this.groups.entries()) {
      group.masked = reader.decision(MASK + 3 * index + Number(group.masked));
      const waking = group.masked && reader.decision(MASK + 3 * index + 2);
      let recent = 0;
      for (const parameter of group.parameters) {
        let miss = 0;
        if (group.masked && (waking || parameter.kind !== DORMANT)) {
          const neighbours = Number((recent & 3) > 0) + 2 * (recent >> 2);
          const differs = reader.decision(DIFFERS + 4 * parameter.kind + neighbours);
          recent = (2 * recent + Number(differs)) & 7;
          const sign = differs && reader.decision(SIGN + parameter.kind) ? -1 : 1;
          if (differs) miss = sign * reader.number(SIZE + NUMBER_CONTEXTS * parameter.kind);
        }
        const move = parameter.expected + miss * parameter.way;
        parameter.level += move;
        expect(parameter, this.intra ? 0 : move);
      }
    }
    this.intra = false;
    return this.groups.flatMap(({ parameters }) => parameters.map(({ level }) => level));
  }
}
