/** The server's SVG of a parse tree, in which each node links to its rule. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Preview } from "../../src/protocol.ts";
import { useDispatch } from "./dispatch.ts";

const NODE_SELECTOR = "[data-rule]";
const FOCUS_OFFSET_BY_KEY: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
};

interface TreeViewProps {
  svg: string;
  rules: Preview["rules"];
  /** The keys of the `rules` whose nodes get the class `marked`. */
  markedRuleKeys?: string[];
}

export function TreeView({ svg, rules, markedRuleKeys = [] }: TreeViewProps) {
  const dispatch = useDispatch();
  const containerRef = useRef<HTMLDivElement>(null);
  // Each state message has a new `rules` object. Comparing by value retains the focused node.
  useLayoutEffect(
    () => containerRef.current?.replaceChildren(buildTreeElement(svg, rules, markedRuleKeys)),
    [svg, JSON.stringify([rules, markedRuleKeys])],
  );

  const revealRule = (target: EventTarget | null, focusEditor: boolean) => {
    const node = (target as Element).closest<SVGElement>(NODE_SELECTOR);
    const rule = rules[node?.dataset.rule ?? ""];
    if (rule) dispatch({ type: "reveal", range: rule.range, focusEditor });
  };

  // Roving tabindex: the tree is one tab stop, and the arrow keys move the focus between its nodes.
  const handleKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      revealRule(event.target, event.key === "Enter");
    }
    const offset = FOCUS_OFFSET_BY_KEY[event.key];
    if (offset === undefined) return;
    const nodes = [...(containerRef.current?.querySelectorAll<SVGElement>(NODE_SELECTOR) ?? [])];
    const nextNode = nodes[nodes.indexOf(event.target as SVGElement) + offset];
    if (!nextNode) return;
    event.preventDefault();
    for (const node of nodes) node.tabIndex = node === nextNode ? 0 : -1;
    nextNode.focus();
  };

  return (
    <div
      class="tree"
      ref={containerRef}
      onClick={(event) => revealRule(event.target, false)}
      onKeyDown={handleKeyDown}
    />
  );
}

/** Parses `svg`, and makes each node a focusable link whose tooltip is its rule. */
function buildTreeElement(svg: string, rules: Preview["rules"], markedRuleKeys: string[]): Element {
  const svgDocument = new DOMParser().parseFromString(svg, "image/svg+xml");
  const root = document.adoptNode(svgDocument.documentElement);
  root.role = "group";
  root.style.setProperty("--natural-width", `${root.getAttribute("width") ?? "0"}px`);
  root.querySelectorAll<SVGElement>(NODE_SELECTOR).forEach((node, index) => {
    const title = document.createElementNS(node.namespaceURI, "title");
    title.textContent = rules[node.dataset.rule ?? ""]?.text ?? "";
    node.prepend(title);
    node.role = "link";
    node.classList.toggle("marked", markedRuleKeys.includes(node.dataset.rule ?? ""));
    node.tabIndex = index === 0 ? 0 : -1;
  });
  return root;
}
