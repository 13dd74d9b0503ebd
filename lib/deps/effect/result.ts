import type * as Original from "npm:effect@4.2.3/Result";
export * from "npm:effect@4.2.3/Result";

/** @internal */
export type Result<A, E = never> = Original.Result<A, E>;
