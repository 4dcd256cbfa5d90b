/** Turns pointers and the wheel into moves of the camera, and into strokes for whoever wants to draw. */

/** @import { Stage } from "./stage.js" */

/** @typedef {[left: number, top: number]} Point */
/**
 * @typedef {object} Stroke
 * @property {(point: Point, event: PointerEvent) => void} move
 * @property {() => void} finish
 * @property {() => void} cancel A second finger has landed, so this was the start of a pinch
 */
/**
 * @typedef {object} Handlers
 * @property {(point: Point, event: PointerEvent) => Stroke | null} [press] Null leaves the drag to pan
 * @property {(point: Point | null) => void} [hover]
 * @property {(point: Point) => void} [tap] A press that could have panned, but did not move
 * @property {() => void} [navigate] The person has moved the camera
 * @property {(event: WheelEvent) => boolean} [takesWheel]
 */

const TAP_PIXELS = 6;
const WOBBLE_PIXELS = 8; // of a finger or pen that means to stay still
const WHEEL_LINE_PIXELS = 30;

/** @param {Stage} stage @param {Handlers} handlers @param {AbortSignal} [signal] */
export function watchGestures(stage, handlers, signal) {
  const { canvas } = stage;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {Stroke | null} */
  let stroke = null;
  let travelled = 0;
  /** Where a finger landed, until it has clearly left that point. @type {Point | null} */
  let landed = null;

  /** @param {MouseEvent} event @returns {Point} */
  function pointOf(event) {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** The middle of the first two pointers, and how far apart they are. */
  function grip() {
    const points = [...pointers.values()];
    const [[x0, y0], [x1, y1]] = [points[0], points[1] ?? points[0]];
    return { left: (x0 + x1) / 2, top: (y0 + y1) / 2, spread: Math.hypot(x1 - x0, y1 - y0) || 1 };
  }

  /** @param {Stage["camera"]} camera */
  function navigate(camera) {
    handlers.navigate?.();
    stage.moveTo(camera);
  }

  /** @param {PointerEvent} event */
  function down(event) {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    stroke?.cancel();
    const isAlone = pointers.size === 1 && event.button === 0;
    stroke = isAlone ? (handlers.press?.(pointOf(event), event) ?? null) : null;
    landed = event.pointerType === "mouse" ? null : pointOf(event);
    travelled = isAlone && !stroke ? 0 : Infinity;
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const point = pointOf(event);
    if (pointers.has(event.pointerId)) {
      const before = grip();
      pointers.set(event.pointerId, point);
      if (stroke) {
        if (landed && Math.hypot(point[0] - landed[0], point[1] - landed[1]) < WOBBLE_PIXELS) return;
        landed = null;
        // A fast drag is reported once a frame, with the points in between folded in. Plain http has no such list.
        for (const between of event.getCoalescedEvents?.() ?? []) stroke.move(pointOf(between), event);
        stroke.move(point, event);
      } else {
        const { left, top, spread } = grip();
        travelled += Math.hypot(left - before.left, top - before.top);
        navigate(stage.camera.panned(left - before.left, top - before.top).zoomed(spread / before.spread, left, top));
      }
    }
    if (event.pointerType !== "touch") handlers.hover?.(point);
  }

  /** @param {PointerEvent} event */
  function up(event) {
    if (!pointers.delete(event.pointerId)) return;
    if (event.type === "pointercancel") stroke?.cancel();
    else if (stroke) stroke.finish();
    else if (travelled < TAP_PIXELS) handlers.tap?.(pointOf(event));
    stroke = null;
  }

  /** @param {WheelEvent} event */
  function wheel(event) {
    if (handlers.takesWheel?.(event) === false) return;
    event.preventDefault();
    const unit = event.deltaMode ? WHEEL_LINE_PIXELS : 1;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    // A pinch on a trackpad comes as a wheel with Ctrl, in much smaller steps than a mouse's.
    const doublings = -down / (event.ctrlKey && Math.abs(down) < 50 ? 60 : 240);
    const isSideways = Math.abs(across) > Math.abs(down);
    navigate(isSideways ? stage.camera.panned(-across, 0) : stage.camera.zoomed(2 ** doublings, ...pointOf(event)));
    handlers.hover?.(pointOf(event));
  }

  canvas.addEventListener("pointerdown", down, { signal });
  canvas.addEventListener("pointermove", move, { signal });
  canvas.addEventListener("pointerup", up, { signal });
  canvas.addEventListener("pointercancel", up, { signal });
  canvas.addEventListener("pointerleave", () => handlers.hover?.(null), { signal });
  canvas.addEventListener("wheel", wheel, { signal, passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}
