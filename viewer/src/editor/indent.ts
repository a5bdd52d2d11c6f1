/** A wrapped line goes on below its own beginning, so that the nesting stays readable in a narrow editor. */

import { Decoration, EditorView } from "@codemirror/view";

const HANG = 2;
const DEEPEST = 16;

export const hangingIndent = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, index) => {
    const { text, from } = doc.line(index + 1);
    const indent = Math.min(text.length - text.trimStart().length, DEEPEST) + HANG;
    return Decoration.line({ attributes: { style: `margin-left: ${indent}ch; text-indent: -${indent}ch` } }).range(
      from,
    );
  });
  return Decoration.set(lines);
});
