/** A parse tree that fits the pane until the user zooms it, with a row of commands. */

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Preview } from "../../src/protocol.ts";
import { TreeView } from "./TreeView.tsx";

const ZOOM_FACTOR = 1.25;
const MIN_SCALE = 0.02;
const MAX_SCALE = 4;

interface ZoomableTreeProps {
  svg: string;
  rules: Preview["rules"];
  /** Further commands, which precede the zoom buttons. */
  children?: ComponentChildren;
}

export function ZoomableTree({ svg, rules, children }: ZoomableTreeProps) {
  const containerRef = useRef<HTMLDivElement>(null);
  /** The multiple of the natural size, or `undefined` to fit the pane. */
  const [scale, setScale] = useState<number>();

  const zoomBy = (factor: number) => {
    const image = containerRef.current?.querySelector("svg");
    if (!image) return;
    const currentScale = image.getBoundingClientRect().width / Number(image.getAttribute("width"));
    setScale(Math.min(MAX_SCALE, Math.max(MIN_SCALE, (scale ?? currentScale) * factor)));
  };

  return (
    <>
      <div class="row">
        {children}
        <span class="zoom" role="group" aria-label="Zoom">
          <button aria-label="Zoom out" onClick={() => zoomBy(1 / ZOOM_FACTOR)}>
            −
          </button>
          <button aria-label="Zoom in" onClick={() => zoomBy(ZOOM_FACTOR)}>
            +
          </button>
          <button disabled={scale === undefined} onClick={() => setScale(undefined)}>
            Fit
          </button>
        </span>
      </div>
      <div
        ref={containerRef}
        class={scale === undefined ? undefined : "zoomed"}
        style={{ "--scale": scale ?? 1 }}
      >
        <TreeView svg={svg} rules={rules} />
      </div>
    </>
  );
}
