export * as Monoid from "npm:fp-ts@2.16.11/lib/Monoid.js";
export * as NumberInstances from "npm:fp-ts@2.16.11/lib/number.js";
export * as Ord from "npm:fp-ts@2.16.11/lib/Ord.js";
export * as ReadonlyRecord from "npm:fp-ts@2.16.11/lib/ReadonlyRecord.js";
export * as StringInstances from "npm:fp-ts@2.16.11/lib/string.js";
