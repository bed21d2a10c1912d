// Tells Python which of a quote's buttons was pressed, and what part of the quote was selected.
export default function ({ setTriggerValue }) {
  // In code points, as Python counts them.
  const offset = (words, node, position) => {
    const before = document.createRange();
    before.setStart(words, 0);
    before.setEnd(node, position);
    return [...before.toString()].length;
  };
  const selected = (button) => {
    const words = button.closest(".quoted")?.querySelector(".words");
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    if (!words || !range || range.collapsed || !range.intersectsNode(words)) return null;
    return [offset(words, range.startContainer, range.startOffset), offset(words, range.endContainer, range.endOffset)];
  };
  const report = (event) => {
    const button = event.target.closest(".atlas [data-action]");
    if (!button) return;
    const part = button.closest("[data-sentence]") ? [0, 1e6] : selected(button);
    setTriggerValue("pressed", { action: button.dataset.action, quote: JSON.parse(button.dataset.quote), part });
  };
  document.addEventListener("click", report);
  return () => document.removeEventListener("click", report);
}
