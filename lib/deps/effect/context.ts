import * as Original from "npm:effect@4.2.3/Context";
export * from "npm:effect@4.2.3/Context";

/** @internal */
export type Reference<A> = Original.Reference<A>;
/** @internal */
export const Reference: typeof Original.Reference = Original.Reference;
