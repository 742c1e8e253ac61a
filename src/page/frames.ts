import type { PageLine, Point } from "./contract.ts";
import { attribute, isConnected, lineage, rectOf } from "./dom.ts";

const frameIds = new WeakMap<Element, string>();
const owners = new Map<string, WeakRef<Element>>();

/** Only the protocol knows which element holds which frame. */
export function bindFrame(owner: Element, frameId: string): void {
  frameIds.set(owner, frameId);
  owners.set(frameId, new WeakRef(owner));
}

export const frameIdOf = (owner: Element): string | undefined => frameIds.get(owner);

export function ownerOf(frameId: string): Element | undefined {
  const owner = owners.get(frameId)?.deref();
  return owner && isConnected(owner) ? owner : undefined;
}

/** How the element is turned and stretched, by its own style and by that of everything around it. */
function distortionOf(owner: Element): DOMMatrix {
  let total = new DOMMatrix();
  for (const part of lineage(owner)) {
    const { transform, rotate, scale } = getComputedStyle(part);
    const [across = 1, down = across] = scale === "none" ? [] : scale.split(" ").map(Number);
    const own = new DOMMatrix().rotate(Number.parseFloat(rotate) || 0).scale(across, down);
    total = own.multiply(new DOMMatrix(transform)).multiply(total);
  }
  return new DOMMatrix([total.a, total.b, total.c, total.d, 0, 0]);
}

/** From the frame's own viewport to this one. The middle of a box stays its middle, however it is transformed. */
function projectionOf(owner: Element): DOMMatrix {
  const { offsetWidth: width, offsetHeight: height, clientLeft, clientTop } = owner as HTMLElement;
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const rect = rectOf(owner);
  const distortion = distortionOf(owner);
  // What no transform explains is zoom.
  const zoom = rect.width / (Math.abs(distortion.a) * width + Math.abs(distortion.c) * height) || 1;
  return new DOMMatrix()
    .translate(rect.left + rect.width / 2, rect.top + rect.height / 2)
    .scale(zoom)
    .multiply(distortion)
    .translate(
      clientLeft + (Number.parseFloat(paddingLeft) || 0) - width / 2,
      clientTop + (Number.parseFloat(paddingTop) || 0) - height / 2,
    );
}

function project(matrix: DOMMatrix, point: Point): Point {
  const { x, y } = matrix.transformPoint({ x: point.x, y: point.y });
  return { x, y };
}

/** Where a point of the frame's own viewport lies in this one. */
export const fromFrame = (owner: Element, point: Point): Point => project(projectionOf(owner), point);

export const intoFrame = (owner: Element, point: Point): Point => project(projectionOf(owner).inverse(), point);

export function frameOf(owner: Element): PageLine["frame"] {
  const source = (attribute(owner, "src") ?? attribute(owner, "data"))?.trim() ?? "";
  const hasSource = source !== "" && !/^(about|javascript):/i.test(source);
  const { a, b, c, d, e, f } = projectionOf(owner);
  return { id: frameIds.get(owner), projection: [a, b, c, d, e, f], hasSource };
}
