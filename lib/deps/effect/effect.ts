import type * as Original from "npm:effect@4.2.3/Effect";
export * from "npm:effect@4.2.3/Effect";

/** @internal */
export type Effect<A, E = never, R = never> = Original.Effect<A, E, R>;
