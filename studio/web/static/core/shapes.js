// Lines and shapes on a picture.

import { L } from "./leaflet.js";

/** @type {(point: Point) => L.LatLngTuple} */
export const latLng = ([x, y]) => [y, x];
/** @type {(place: L.LatLng) => Point} */
export const pointOf = ({ lat, lng }) => [Math.round(lng * 100) / 100, Math.round(lat * 100) / 100];

/** @type {L.PathOptions} */
const PLAIN = { color: "#fff", weight: 2, fill: false, interactive: false };

/** @type {(points: Point[], style?: L.PolylineOptions) => L.Polyline} */
export const line = (points, style) => L.polyline(points.map(latLng), { ...PLAIN, ...style });
/** @type {(points: Point[], style?: L.PathOptions) => L.Path} */
export const polygon = (points, style) => L.polygon(points.map(latLng), { ...PLAIN, ...style });
/** `radius` is in the screen's pixels. @type {(point: Point, radius: number, style?: L.PathOptions) => L.Path} */
export const dot = (point, radius, style) => L.circleMarker(latLng(point), { ...PLAIN, ...style, radius });
/** `radius` is in the picture's pixels. @type {(point: Point, radius: number, style?: L.PathOptions) => L.Path} */
export const circle = (point, radius, style) => L.circle(latLng(point), { ...PLAIN, ...style, radius });

/** @type {(rect: Rect) => Point[]} */
export const corners = ([left, top, right, bottom]) => [
  [left, top],
  [right, top],
  [right, bottom],
  [left, bottom],
  [left, top],
];

/** @type {(point: Point, text: string) => L.Layer} */
export const tag = (point, text) =>
  L.tooltip({ permanent: true, direction: "top", className: "tag" })
    .setLatLng(latLng(point))
    .setContent(Object.assign(document.createElement("span"), { textContent: text }));

/**
 * What `shape` makes of `style`, over a dark copy, so that it shows on any paint.
 * @type {(shape: (style: L.PathOptions) => L.Path, style: L.PathOptions) => L.Path[]}
 */
export const cased = (shape, style) => [
  shape({ ...style, color: "#000", opacity: 0.45 * (style.opacity ?? 1), weight: (style.weight ?? 2) + 2 }),
  shape(style),
];
