/** @import { Tool } from "./types.js" */

/** @type {Tool} */
export const hand = { id: "hand", label: "Pan", icon: "hand", key: "M" };
