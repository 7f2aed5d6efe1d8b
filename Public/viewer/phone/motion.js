// How things come and go. Each is written as an entrance, and leaving plays it backwards.

const timing = { duration: 380, easing: "cubic-bezier(0.3, 0.8, 0.2, 1)" };

/** @type {Record<string, Keyframe[]>} */
export const entrances = {
  slide: [{ translate: "100% 0" }, { translate: "0 0" }],
  uncover: [{ translate: "-28% 0" }, { translate: "0 0" }],
  rise: [{ translate: "0 100%" }, { translate: "0 0" }],
  pop: [{ scale: 0.85, opacity: 0 }, { scale: 1, opacity: 1 }],
  fade: [{ opacity: 0 }, { opacity: 1 }],
  stay: [{ opacity: 1 }, { opacity: 1 }],
};

/** @param {{animated?: boolean}} session */
export function wantsMotion({ animated }) {
  return animated !== false && !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** @type {(element: HTMLElement, entrance: Keyframe[]) => Animation} */
export function enter(element, entrance) {
  return element.animate(entrance, timing);
}

/** @type {(element: HTMLElement, entrance: Keyframe[]) => Animation} */
export function leave(element, entrance) {
  return element.animate([...entrance].reverse(), timing);
}

/**
 * Takes what is covered or leaving away from the pointer, the keyboard and screen readers.
 * @type {(element: HTMLElement, isReachable: boolean) => void}
 */
export function setReachable(element, isReachable) {
  element.toggleAttribute("inert", !isReachable);
  element.setAttribute("aria-hidden", String(!isReachable));
}
