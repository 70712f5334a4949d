// The types that all modules share. `#openapi` is generated from the server's routes.

import type { components, paths } from "#openapi";

type Routes = { [Path in keyof paths as Path extends `/visitors/{visitor}${infer Rest}` ? Rest : never]: paths[Path] };
type Json<Part> = Part extends { content: { "application/json": infer Body } } ? Body : never;
type Operation<Method, Route> = Route extends keyof Routes ? Routes[Route][Method & keyof Routes[Route]] : never;
type Loose<Each> = Each extends { kind: unknown } ? Pick<Each, "kind"> & Partial<Each> : never;

declare global {
  type Api = components["schemas"];
  type Method = "get" | "post" | "put" | "delete";
  type Route = keyof Routes;
  /** What follows `Base` in the routes that begin with it. */
  type Below<Base extends string, Each = Route> = Each extends `${Base}${infer Rest}` ? Rest : never;
  type Answer<M, R> = Operation<M, R> extends { responses: { 200: infer Part } } ? Json<Part> : never;
  type Sent<M, R> = {
    ids?: Record<string, string>;
    query?: Operation<M, R> extends { parameters: { query?: infer Query } } ? Partial<Query> : never;
    json?: Operation<M, R> extends { requestBody: infer Part } ? Json<Part> : never;
    file?: File;
  };
  type Command = Loose<Api["SentCommand"]["command"]>;
  type Steer = Api["AddSteer"]["steer"];
  type Finish = Api["Settings"]["finish"];

  /** x and y, in the picture's pixels. */
  type Point = [number, number];
  /** Left, top, right and bottom. */
  type Rect = [number, number, number, number];

  type Props = Record<string, unknown>;
  type Tree = { tag: string; props: Props; children: (Tree | Node | string)[] };
  type Child = Tree | Node | string | number | false | null | undefined | Child[];

  /** Something that a button or a key does. Text is a function, since the language can change. */
  interface Action {
    name: string;
    label: () => string;
    run: () => unknown;
    shortcut?: string;
    /** The path of a 24 px drawing. */
    icon?: string;
    disabled?: () => boolean;
  }

  interface Tool extends Omit<Action, "run"> {
    /** The group of buttons that it stands in. */
    place: string;
    gesture: "click" | "stroke" | "loop" | "line" | "box" | "pan";
    /** Acts on a finished gesture. */
    complete?: (points: Point[], keys: { altKey: boolean; shiftKey: boolean }) => unknown;
    /** Of the trace; white by default. */
    colour?: () => string;
    /** Of a stroke, in the picture's pixels. */
    width?: () => number;
    hint?: () => string;
    /** Its controls, shown while it is chosen. */
    options?: () => Child;
    /** Whether it waits for a click on a loss. The losses are then outlined on the restoration. */
    picksLoss?: () => boolean;
    /** Forgets what is half done, on Esc or when a tool is chosen. */
    drop?: () => void;
  }

  /** One layer of the server's tiles. They are asked for again when `edition` changes. */
  interface TileSource {
    url: string;
    picture: { width: number; height: number; topLevel: number };
    edition?: unknown;
    opacity?: number;
    className?: string;
    answered?: (response: Response) => void;
  }
}
