/** Completion of elements, attributes and values, from `/lexicon`, the world's targets and the block itself. */

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { completeFromSchema } from "@codemirror/lang-xml";

interface Entry {
  name: string;
  description: string;
  syncPoints: string[];
  /** Of a posture: `stance`, or the body part. */
  part?: string;
}

interface ElementEntry extends Entry {
  behavior: boolean;
  attributes: Record<string, { choices: string[] }>;
  children: string[];
}

type Kind = "gestures" | "heads" | "faces" | "actionUnits" | "postures" | "motionUnits";
export type Lexicon = Record<Kind, Entry[]> & { elements: ElementEntry[] };

/** Which of the lexicon's lists an attribute names an entry of. */
const LISTS: Record<string, Kind> = {
  "gesture lexeme": "gestures",
  "head lexeme": "heads",
  "faceLexeme lexeme": "faces",
  "lexeme lexeme": "faces",
  "ext:faceFacs au": "actionUnits",
  "ext:facs au": "actionUnits",
  "stance type": "postures",
  "pose lexeme": "postures",
  "bmlt:procanimation name": "motionUnits",
  "bmlt:procanimationgesture name": "motionUnits",
  "murml:murmlgesture name": "motionUnits",
  "murml:murmlface name": "motionUnits",
};

/** The elements that only give a block its structure, and so are not in the lexicon. */
const STRUCTURE = [
  { name: "text", children: ["sync"] },
  { name: "sync", attributes: ["id", "ref"], children: [] },
  { name: "constraint", attributes: ["id"], children: ["synchronize", "before", "after"] },
  { name: "synchronize", children: ["sync"] },
  { name: "before", attributes: ["ref"], children: ["sync"] },
  { name: "after", attributes: ["ref"], children: ["sync"] },
];

const IN_VALUE = /<([\w:]+)\s(?:[^<>]*\s)?([\w:]+)\s*=\s*["']([^"'<>]*)$/;
const WITH_ID = /<([\w:]+)\s(?:[^<>]*?\s)?id\s*=\s*["']([^"']+)["']/g;

export class Completer {
  targets: string[] = [];
  private lexicon?: Lexicon;
  private names?: ReturnType<typeof completeFromSchema>;

  learn(lexicon: Lexicon): void {
    this.lexicon = lexicon;
    const behaviors = lexicon.elements.filter((element) => element.behavior).map((element) => element.name);
    const elements = lexicon.elements.map(({ name, behavior, attributes, syncPoints, children }) => ({
      name,
      top: name === "bml",
      attributes: [...new Set([...(behavior ? ["id"] : []), ...Object.keys(attributes), ...syncPoints])],
      children: name === "bml" ? [...behaviors, "required", "constraint"] : children,
    }));
    const required = { name: "required", children: [...behaviors, "constraint"] };
    this.names = completeFromSchema([...elements, required, ...STRUCTURE], []);
  }

  readonly complete = (context: CompletionContext): CompletionResult | Promise<CompletionResult | null> | null => {
    const inValue = IN_VALUE.exec(context.state.sliceDoc(Math.max(0, context.pos - 1000), context.pos));
    if (!inValue) return this.names?.(context) ?? null;
    const [, element = "", attribute = "", typed = ""] = inValue;
    const options = this.values(element, attribute, context.state.doc.toString());
    return { from: context.pos - typed.length, options, validFor: /^[\w:/.-]*$/ };
  };

  private element(name: string): ElementEntry | undefined {
    return this.lexicon?.elements.find((element) => element.name === name);
  }

  private values(element: string, attribute: string, block: string): Completion[] {
    const list = LISTS[`${element} ${attribute}`];
    if (list) {
      const entries = this.lexicon?.[list].filter(({ part }) => (part === "stance") === (element === "stance")) ?? [];
      return entries.map(({ name, description }) => ({ label: name, detail: description }));
    }
    const form = this.element(element);
    let labels = form?.attributes[attribute]?.choices ?? [];
    if (attribute === "target") labels = this.targets;
    if (attribute === "ref" || form?.syncPoints.includes(attribute)) labels = this.references(block);
    return labels.map((label) => ({ label }));
  }

  /** Every `behavior:point` of a block that may be half written. */
  private references(block: string): string[] {
    let speech = "";
    return [...block.matchAll(WITH_ID)].flatMap(([, name = "", id = ""]) => {
      if (name === "speech") speech = id;
      if (name === "sync") return [`${speech}:${id}`];
      return this.element(name)?.syncPoints.map((point) => `${id}:${point}`) ?? [];
    });
  }
}
