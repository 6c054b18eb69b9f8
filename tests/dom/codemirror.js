import { EditorState } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";

window.editor = (parent, doc, height) =>
  new EditorView({
    parent,
    state: EditorState.create({
      doc,
      extensions: [
        lineNumbers(),
        EditorView.contentAttributes.of({ "data-language": "python" }),
        EditorView.theme({ "&": { maxHeight: height ?? "none" }, ".cm-scroller": { overflow: "auto" } }),
      ],
    }),
  });
