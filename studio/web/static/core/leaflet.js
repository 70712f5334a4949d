// Leaflet comes from a Python package, and the server mounts it beside these files.

// @ts-expect-error: that address exists only on the server.
import * as leaflet from "../../leaflet/leaflet-src.esm.js";

/** @type {typeof import("leaflet")} */
export const L = leaflet;
