export * as Decoder from "./io_ts_decoder.ts";
export * as Either from "npm:fp-ts@2.16.11/lib/Either.js";
